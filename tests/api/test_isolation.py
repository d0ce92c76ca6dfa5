"""No id of one community can be read, linked or changed through another, and hidden Elo stays hidden."""

import json
import re

import pytest
from django.db import transaction

from communities.members import admit
from communities.models import Community, Role
from tests.api.client import Api, answer, refused_fields
from tests.api.contract import operations
from tests.api.furnished import PARAMETER, Furnished

INSIDE = "/api/v1/communities/{slug}/"
HIDDEN = re.compile(r'"elo"|elo_staked|elo_earned|elo_after')


@pytest.fixture
def ours(db):
    return Furnished("ours")


@pytest.fixture
def theirs(db):
    return Furnished("theirs")


def routes():
    return [(method, path) for method, path, _ in operations() if path.startswith(INSIDE)]


def state_of(furnished):
    return Community.objects.get(pk=furnished.community.pk).revision


def tried(api, method, path, parameters):
    """Undone afterwards, so that each route meets the same community."""
    with transaction.atomic():
        response = api.send(method, path.format(**parameters), None if method == "GET" else {})
        transaction.set_rollback(True)
    return response


@pytest.mark.parametrize("role", [None, Role.ADMIN])
def test_no_route_of_a_private_community_answers_an_outsider(ours, theirs, role):
    api = Api.bot(ours.community, role) if role else Api(ours.community)
    statuses = {tried(api, method, path, theirs.parameters(path)).status_code for method, path in routes()}
    assert statuses == {404 if role else 401}


def test_an_outsider_changes_nothing_in_a_public_community(ours, db):
    public = Furnished("public", is_public=True)
    api, before = Api(ours.community, ours.secret), state_of(public)
    for method, path in routes():
        api.send(method, path.format(**public.parameters(path)), None if method == "GET" else {})
    assert state_of(public) == before


def test_their_ids_are_not_found_through_our_routes_even_by_an_admin_of_both(ours, theirs):
    admit(theirs.club.actor, ours.owner, Role.ADMIN)
    api, found, attempts = Api(ours.community, ours.secret), [], 0
    for method, path in routes():
        for step, name in PARAMETER.findall(path):
            if step != "communities" and theirs.ids[step] != ours.ids[step]:
                attempts += 1
                own = tried(api, method, path, ours.parameters(path))
                crossed = tried(api, method, path, ours.parameters(path) | {name: theirs.ids[step]})
                assert own.status_code != 404, (method, path)
                # A route may check its body before it looks anything up.
                if crossed.status_code != 404 and (crossed.status_code, crossed.content) != (400, own.content):
                    found.append((method, path, crossed.status_code))
    assert attempts > 25
    assert not found


def test_their_ids_cannot_be_linked(ours, theirs):
    api, before = Api(ours.community, ours.secret), (state_of(ours), state_of(theirs))
    player, game, ids = theirs.players[0].pk, theirs.games[0].pk, ours.ids
    match = {"game": ids["games"], "results": [{"player": ids["players"], "score": 1}, {"player": None, "score": 0}]}
    strange_matches = {
        "game": match | {"game": game},
        "tournament": match | {"tournament": theirs.tournament.pk},
        "results.0.player": match | {"results": [{"player": player, "score": 1}, {"player": None, "score": 0}]},
    }
    attempts = [
        ("POST", f"players/{ids['players']}/merge/", {"target": player}, "target"),
        ("POST", f"games/{ids['games']}/merge/", {"target": game}, "target"),
        ("POST", "arenas/", {"name": "A", "kind": "custom", "games": [game]}, "games"),
        ("PATCH", "arenas/ladder/", {"games": [game]}, "games"),
        ("POST", "arenas/main/adjustments/", {"player": player, "amount": 1, "reason": "R"}, "player"),
        ("POST", "invitations/", {"player": player}, "player"),
        ("POST", "claims/", {"player": player}, "player"),
        ("PATCH", f"members/{ids['members']}/", {"player": player}, "player"),
        ("PATCH", "tournaments/cup/", {"game": game}, "game"),
        ("POST", "tournaments/cup/entrants/", {"players": [player]}, "players"),
        ("POST", f"tournaments/cup/tables/{ids['tables']}/result/", {"winner": player}, "winner"),
        ("GET", f"tonight/?players={ids['players']},{player}", None, "players"),
    ]
    for field, body in strange_matches.items():
        attempts += [
            ("POST", "matches/", body, field),
            ("POST", "matches/dry-run/", body, field),
            ("POST", "matches/batch/", {"matches": [match, body]}, f"matches.1.{field}"),
            ("PATCH", f"matches/{ids['matches']}/", body, field),
        ]
    for method, path, body, field in attempts:
        response = api.send(method, path, body)
        assert refused_fields(response) == [field], path
        assert "of theirs" not in response.text
    assert (state_of(ours), state_of(theirs)) == before


def test_their_ids_as_filters_find_nothing(ours, theirs):
    api, player = Api(ours.community, ours.secret), theirs.players[0].pk
    for path in (
        f"matches/?player={player}",
        f"matches/?game={theirs.games[0].pk}",
        f"arenas/ladder/adjustments/?player={player}",
        f"arenas/ladder/league-changes/?player={player}",
        f"audit/?subject=match&subject_id={theirs.ids['matches']}",
    ):
        assert api.rows(path) == [], path


def test_an_outside_id_belongs_to_its_community(ours, theirs):
    body = {"game_slug": "azul", "results": [{"external_id": "steam:1", "place": 1}, {"player": None}]}
    matches = [answer(Api(each.community, each.secret).post("matches/", body), 201) for each in (ours, theirs)]
    assert matches[0]["results"][0]["player"] != matches[1]["results"][0]["player"]


def showing_hidden_elo(api, furnished):
    """The routes whose answer names a hidden figure, or holds someone's hidden Elo under any name."""
    elos = [json.dumps(row.career.state.elo)[:9] for row in furnished.club.board().values()]
    duel = {"game_slug": "azul", "results": [{"player": furnished.ids["players"], "place": 1}, {"player": None}]}
    reads = [(method, path, None) for method, path in routes() if method == "GET"]
    others = [
        ("GET", INSIDE + "arenas/main/leaderboard/?detail=true", None),
        ("POST", INSIDE + "matches/dry-run/", duel),
        ("POST", INSIDE + "matches/batch/", {"matches": [duel]}),
        ("POST", INSIDE + "matches/", duel),
        ("PATCH", INSIDE + "matches/{id}/", {"reference": "seen"}),
    ]
    showing = set()
    for method, path, body in reads + others:
        text = api.send(method, path.format(**furnished.parameters(path)), body).getvalue().decode()
        if HIDDEN.search(text) or any(elo in text for elo in elos if len(elo) == 9):
            showing.add(f"{method} {path.removeprefix(INSIDE)}")
    return showing


def test_hidden_elo_is_for_admins_alone(db):
    public = Furnished("public", is_public=True)
    # The admin goes first, so that what is cached for them would show.
    assert showing_hidden_elo(Api.bot(public.community, Role.ADMIN), public) >= {
        "GET matches/",
        "GET players/{id}/",
        "GET players/{id}/history/",
        "GET arenas/main/leaderboard/?detail=true",
        "POST matches/",
        "POST matches/dry-run/",
    }
    for api in Api.bot(public.community, Role.SCORER), Api.bot(public.community, Role.MEMBER), Api(public.community):
        assert showing_hidden_elo(api, public) == set()
