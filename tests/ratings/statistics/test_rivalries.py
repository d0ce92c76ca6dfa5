from ratings.statistics import rivalries
from ratings.statistics.rivalries import Tally, head_to_head, rivals
from tests.club import START


def test_a_head_to_head_tells_ties_from_team_mates_and_reads_the_same_from_both_sides(club):
    club.play("A", "B")
    club.play("C", "A", "B")
    club.play("B", "A", game="Go")
    club.play("A", "B", places=[1, 1])
    club.play(("A", "B"), "C")
    club.play("A", "B", friendly=True)
    club.play("A", "C")
    a, b = club.player("A"), club.player("B")
    record = head_to_head(a, b)
    assert record.total == Tally(ahead=2, tied=1, behind=1, together=1)
    assert [(game.name, tally.meetings) for game, tally in record.games] == [("Azul", 3), ("Go", 1)]
    assert head_to_head(b, a).total == Tally(ahead=1, tied=1, behind=2, together=1)
    assert head_to_head(a, b, club.arena("go")).total == Tally(behind=1)


def test_playing_at_the_same_time_at_other_tables_is_no_meeting(club):
    club.play("A", "C", at=START)
    club.play("B", "D", at=START)
    assert head_to_head(club.player("A"), club.player("B")).total == Tally()


def test_a_very_long_rivalry_counts_the_latest_meetings_and_says_so(club, monkeypatch):
    monkeypatch.setattr(rivalries, "MOST_MEETINGS", 2)
    club.play("B", "A")
    club.play("A", "B")
    assert head_to_head(club.player("A"), club.player("B")).is_complete
    club.play("A", "B")
    record = head_to_head(club.player("A"), club.player("B"))
    assert (record.total, record.is_complete) == (Tally(ahead=2), False)


def test_rivals_are_the_opponents_met_most_in_the_latest_matches(club, monkeypatch):
    monkeypatch.setattr(rivalries, "RIVAL_MATCHES", 3)
    club.play("A", "Long ago")
    club.play(("A", "Partner"), "B")
    club.play("C", "A")
    club.play("A", "C", None)
    assert [(rival.name, rival.tally) for rival in rivals(club.player("A"), club.arena())] == [
        ("C", Tally(ahead=1, behind=1)),
        ("B", Tally(ahead=1)),
    ]
