import pytest

from communities.models import Role
from tests.api.client import Api, answer, refused_fields

CUP = "tournaments/cup/"


@pytest.fixture
def api(community):
    return Api.bot(community)


def names(rows):
    return "".join(row["player"]["name"] for row in rows)


def test_a_tournament_is_run_from_start_to_finish(api, club):
    ids = {name: club.player(name).pk for name in "ABCDE"}
    body = {"name": "Cup", "starts_at": "2025-01-01", "ends_at": "2999-01-01", "game": club.game().pk}
    cup = answer(api.post("tournaments/", body | {"format": "swiss", "planned_rounds": 2, "start_level": True}), 201)
    assert (cup["slug"], cup["state"], cup["start_level"], cup["rounds"]) == ("cup", "running", True, 0)
    assert api.rows("tournaments/") == [cup] == [answer(api.patch(CUP, cup))]
    assert names(answer(api.post(f"{CUP}entrants/", {"players": list(ids.values())}), 201)["entrants"]) == "ABCDE"
    assert names(answer(api.post(f"{CUP}seeds/", {"players": [ids["B"]]}))["entrants"]) == "BACDE"

    first = answer(api.post(f"{CUP}rounds/", {}), 201)
    assert [(table["number"], names(table["chairs"])) for table in first["tables"]] == [
        (1, "BC"),
        (2, "AD"),
        (None, "E"),
    ]
    assert refused_fields(api.post(f"{CUP}rounds/", {})) == ["leave_unreported"]
    results = [{"player": ids["C"], "score": 9}, {"player": ids["B"], "score": 2}]
    match = answer(api.post("matches/", {"game": cup["game"], "tournament": cup["id"], "results": results}), 201)
    quick = answer(api.post(f"{CUP}tables/{first['tables'][1]['id']}/result/", {"winner": None}), 201)
    tables = answer(api.get(f"{CUP}rounds/1/"))["tables"]
    assert [table["match"] for table in tables] == [match["id"], quick["match"], None]
    assert [chair["place"] for chair in tables[0]["chairs"]] == [2, 1]

    answer(api.delete(f"{CUP}entrants/{ids['E']}/"), 204)
    assert [row["withdrawn"] for row in api.rows(f"{CUP}entrants/?limit=2")] == [False] * 4 + [True]
    assert answer(api.post(f"{CUP}rounds/", {"number": 2}), 201)["is_last"]
    answer(api.delete(f"{CUP}rounds/2/"), 204)
    assert len(api.rows(f"{CUP}rounds/")) == 1

    assert answer(api.post(f"{CUP}finish/"))["state"] == "finished"
    standings = api.rows(f"{CUP}standings/")
    assert [(row["player"]["name"], row["points"]) for row in standings[:3]] == [("C", 1), ("A", 0.5), ("D", 0.5)]
    assert [each["name"] for each in standings[0]["tie_breaks"]] == ["buchholz", "sonneborn_berger", "wins"]
    assert names(api.rows(f"{CUP}medals/")) == "CADB"
    answer(api.delete(CUP), 204)
    assert len(api.rows("matches/")) == 2


def test_a_tournament_opened_as_an_arena_is_free_play(api):
    answer(
        api.post("arenas/", {"name": "Cup", "kind": "tournament", "starts_at": "2025-01-01", "ends_at": "2025-01-02"}),
        201,
    )
    assert answer(api.get(CUP))["format"] == "free"
    assert api.rows(f"{CUP}standings/") == api.rows(f"{CUP}rounds/") == api.rows(f"{CUP}medals/") == []


def test_scorers_run_rounds_but_do_not_configure(cup_of, community):
    cup_of()
    reader, scorer = Api.bot(community, Role.MEMBER), Api.bot(community, Role.SCORER)
    answer(reader.post(f"{CUP}rounds/", {}), 403)
    answer(scorer.post(f"{CUP}rounds/", {}), 201)
    answer(scorer.patch(CUP, {"name": "Mine"}), 403)
    answer(reader.get(f"{CUP}rounds/1/"))


def test_what_is_not_there_is_404(cup_of, api):
    cup_of().pair()
    other = cup_of(name="Other")
    other.pair()
    huge = 10**30
    for response in (
        api.get("tournaments/main/"),
        api.get(f"{CUP}rounds/0/"),
        api.delete(f"{CUP}rounds/{huge}/"),
        api.delete(f"{CUP}entrants/{huge}/"),
        api.post(f"{CUP}tables/{huge}/result/", {"winner": None}),
        api.post(f"{CUP}tables/{other.table(1, 'AC').id}/result/", {"winner": None}),
    ):
        answer(response, 404)


def test_tonights_tables_come_with_chances(api, club):
    club.play(("A", "B"), ("C", "D"))
    players = ",".join(str(club.player(name).pk) for name in "ABCD")
    plan = answer(api.get(f"tonight/?players={players}&team_size=2"))
    [table] = plan["tables"]
    assert [side["win_chance"] for side in table["sides"]] == [0.5, 0.5]
    assert (plan["arena"], plan["resting"]) == ("main", [])
    for query, field in (
        ("players=1,x", "players"),
        (f"players=1,{10**30}", "players"),
        (f"players={players}&sides=1", "sides"),
    ):
        assert refused_fields(api.get(f"tonight/?{query}")) == [field]


def test_a_page_of_rounds_is_bounded_by_their_chairs(api, cup_of, monkeypatch):
    monkeypatch.setattr("communities.api.paging.MAX_PAGE_ITEMS", 5)
    cup = cup_of()
    cup.play_round()
    cup.pair()
    assert len(answer(api.get(f"{CUP}rounds/"))["results"]) == 1
    assert [each["number"] for each in api.rows(f"{CUP}rounds/")] == [1, 2]
