from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from arenas.drafts import MatchDraft
from arenas.matches import delete_match, record_match, update_match
from arenas.models import Match
from communities.models import AuditEntry, Role
from tests.arenas.recording.phone import edit_url, fields_in

# 01:30 happened twice in New York that night.
FIRST_PASS = datetime(2025, 11, 2, 5, 30, 17, 123456, tzinfo=UTC)
SECOND_PASS = FIRST_PASS + timedelta(hours=1)


def stored(match):
    return MatchDraft.of(Match.objects.get(pk=match.pk))


@pytest.mark.parametrize(
    ("sides", "options"),
    [
        (["A", "B"], {"scores": [0.1 + 0.2, -1e22], "reference": "m 1", "forfeit": True}),
        (["A", "B"], {"scores": [50, 50], "places": [2, 1], "friendly": True}),
        (["A", "B", "C"], {"scores": [None, 2, 1], "places": [1, None, None]}),
        (["A", "B", None], {"places": [None, 1, None]}),
        (["A", "B"], {"places": [1, 1]}),
        (["A", "B"], {"places": [None, None]}),
        (["A", "A"], {}),
        (["A"], {"scores": [12]}),
        ([("A", "B")], {"places": [2]}),
        ([("A", "B"), "C", ("D", None)], {}),
        ([f"P{number}" for number in range(40)], {}),
        (["A", "B"], {"at": FIRST_PASS}),
        (["A", "B"], {"at": SECOND_PASS}),
        (["A", "B"], {"at": datetime(476, 9, 4, 12, 0, 1, tzinfo=UTC)}),
    ],
)
def test_saving_a_match_unchanged_changes_nothing(phone, club, new_york, sides, options):
    match = club.play(*sides, **options)
    before = stored(match), AuditEntry.objects.count()
    assert "url" in phone.send(phone.open(edit_url(match)), edit_url(match))
    assert (stored(match), AuditEntry.objects.count()) == before


def test_an_edit_keeps_the_exact_time_the_order_the_reference_and_team_labels(phone, club, new_york):
    draft = club.draft(("A",), ("B",), scores=[2, 1], at=SECOND_PASS, reference="m1")
    match = record_match(
        club.actor, replace(draft, seats=[each._replace(team=f"«{each.team}»") for each in draft.seats])
    )
    club.play("B", "A", at=SECOND_PASS)
    fields = phone.open(edit_url(match))
    fields["score"][0] = "9"
    phone.send(fields, edit_url(match))
    after = stored(match)
    assert (after.played_at, after.reference, after.seats[0][1:3]) == (SECOND_PASS, "m1", ("«Team 1»", 9))
    assert club.elos()["A"] == 998.53


@pytest.mark.parametrize("moment", [FIRST_PASS, SECOND_PASS])
def test_a_time_moved_within_a_repeated_hour_stays_in_its_pass(phone, club, new_york, moment):
    match = club.play("A", "B", at=moment)
    phone.send(phone.open(edit_url(match)) | {"played_at": "2025-11-02T01:45"}, edit_url(match))
    assert stored(match).played_at == moment.replace(minute=45, second=0, microsecond=0)


def test_another_editors_change_is_shown_before_it_is_overwritten(phone, club):
    match = club.play("A", "B", scores=[2, 1])
    mine = phone.open(edit_url(match)) | {"score": [3, 1]}
    for theirs in 8, 9:
        update_match(club.actor, match, club.draft("A", "B", scores=[theirs, 1], at=match.played_at))
        question = phone.send(mine, edit_url(match))["question"]
        assert f"A {theirs}, B 1" in question["match"]
        assert stored(match).seats[0].score == theirs
        mine["confirmed"] = question["token"]
    phone.send(mine, edit_url(match))
    assert stored(match).seats[0].score == 3


def test_a_correction_sent_twice_is_no_conflict(phone, club):
    match = club.play("A", "B", scores=[2, 1])
    mine = phone.open(edit_url(match)) | {"score": [3, 1]}
    assert phone.send(mine, edit_url(match)) == phone.send(mine, edit_url(match))
    assert AuditEntry.objects.filter(verb="changed").count() == 1


def test_correcting_a_match_that_has_just_gone_keeps_what_was_typed(phone, club):
    match = club.play("A", "B", scores=[2, 1])
    mine = phone.open(edit_url(match)) | {"score": [3, 1]}
    delete_match(club.actor, match)
    response = phone.client.post(edit_url(match), mine)
    assert "has been deleted" in response.text
    assert fields_in(response)["score"][0] == "3"


def test_deleting_shows_a_change_made_meanwhile_and_survives_a_double_tap(phone, club):
    match = club.play("A", "B")
    club.play("A", "C")
    url = f"/c/club/matches/{match.pk}/delete/"
    seen = phone.client.get(url).context["version"]
    update_match(club.actor, match, club.draft("B", "A", at=match.played_at))
    asked = phone.client.post(url, {"version": seen})
    assert "1. B, 2. A" in asked.text
    for _ in range(2):
        assert phone.client.post(url, {"version": asked.context["version"]}).url == f"/c/club/log/?match={match.pk}"
    assert club.elos() == {"A": 1016, "C": 984}


def test_a_member_cannot_change_someone_elses_match(phone, phone_of, club):
    match = club.play("Me", "B")
    fields, member = phone.open(edit_url(match)), phone_of(Role.MEMBER, plays="Me")
    fields |= {"author": member.user.pk, "place": [2, 1]}
    for url in edit_url(match), f"/c/club/matches/{match.pk}/delete/":
        assert (member.client.get(url).status_code, member.client.post(url, fields).status_code) == (403, 403)
    assert club.elos()["Me"] == 1016


@pytest.mark.parametrize("labels", [("KIRMIZI", "Kırmızı"), ("\u3164", "\u200d"), ("Red", "Red\u200d")])
@pytest.mark.parametrize("places", [[1, 2], [1, None], [1, 1]])
def test_stored_teams_whose_labels_look_alike_stay_apart(phone, club, labels, places):
    match = club.play(("A", "B"), ("C", "D"), places=places)
    for number, label in enumerate(labels, 1):
        match.results.filter(team=f"Team {number}").update(team=label)
    before = stored(match)
    assert "url" in phone.send(phone.open(edit_url(match)) | {"forfeit": "on"}, edit_url(match))
    assert stored(match) == replace(before, forfeit=True)
