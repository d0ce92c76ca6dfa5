from arenas.tournaments.organising import finish_tournament
from ratings import staleness
from ratings.models import TournamentWinners
from ratings.settling import rebuild
from tests.events.test_stored_winners import listed


def test_the_winner_follows_a_games_direction(cup_of, club):
    cup = cup_of("AB", planned_rounds=1)
    cup.pair()
    cup.play("A", "B", scores=[9, 5])
    game = club.game()
    game.low_wins = True
    game.save()
    assert listed(cup) == ["B"]


def test_the_winner_by_medals_follows_a_long_replay_and_a_rebuild(cup_of, club, monkeypatch):
    monkeypatch.setattr(staleness, "MAX_ENTRIES_AT_ONCE", 0)
    cup = cup_of("AB", format="free")
    match = cup.play("A", "B")
    finish_tournament(cup.actor, cup.tournament)
    for _ in range(2):
        cup.play("B", "A", at=match.played_at)
    assert listed(cup) == ["B"]
    TournamentWinners.objects.all().delete()
    rebuild(club.community.pk)
    assert listed(cup) == ["B"]
