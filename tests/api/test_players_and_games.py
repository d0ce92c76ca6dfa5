import pytest

from communities.models import Community
from tests.api.client import answer, refused_fields


def test_a_player_is_found_by_name_former_name_part_or_outside_id(api):
    ivan = answer(api.post("players/", {"name": "Иван", "external_id": "tg:7"}), 201)
    api.post("players/", {"name": "axb"})
    answer(api.patch(f"players/{ivan['id']}/", {"name": "Иван Петров"}))
    for query in "name=иван петров", "name=ИВАН", "search=петр", "external_id=tg:7":
        assert [each["id"] for each in api.rows(f"players/?{query}")] == [ivan["id"]]
    assert api.rows("players/?search=a_b") == api.rows("players/?name=nobody") == []


def test_outside_ids_are_not_published(api, stranger, club):
    Community.objects.update(is_public=True)
    player = club.play("A", "B").results.first().player_id
    api.patch(f"players/{player}/", {"external_id": "ada@example.org"})
    for path in "players/", f"players/{player}/", "matches/":
        assert "ada@example.org" in api.get(path).text
        assert answer(stranger.get(path))
        assert "ada@example.org" not in stranger.get(path).text
    assert stranger.get("players/?external_id=ada@example.org").status_code == 403
    assert answer(api.patch(f"players/{player}/", {"external_id": None}))["external_id"] is None


def test_a_retired_player_leaves_the_board(api, club):
    club.play("A", "B")
    api.patch(f"players/{club.player('A').pk}/", {"retired": True})
    assert [each["name"] for each in api.rows("players/?retired=false")] == ["B"] == list(club.board())


def test_a_profile_has_each_arenas_standing(reader, club):
    club.play("A", "B")
    main, azul = answer(reader.get(f"players/{club.player('A').pk}/"))["arenas"]
    assert (main["arena"], main["league"], main["wins_needed_min"], azul["arena"]) == ("main", "novice", 18, "azul")
    assert main["rating"] == club.board()["A"].rating


def test_history_runs_in_rating_order(api, club):
    later = club.play("B", "A")
    earlier = club.play("A", "B", at=later.played_at.replace(year=2024))
    history = api.rows(f"players/{club.player('A').pk}/history/?limit=1")
    assert [(each["match"], each["place"]) for each in history] == [(earlier.pk, 1), (later.pk, 2)]
    assert [each["figures"]["elo"] for each in history] == pytest.approx([1016, 998.53], abs=0.01)
    assert history[-1]["rating"] == club.board()["A"].rating
    in_azul = api.rows(f"players/{club.player('A').pk}/history/?arena=azul")
    assert in_azul[-1]["rating"] == club.board("azul")["A"].rating


def test_statistics_and_head_to_head(reader, club):
    club.play("A", "B")
    club.play("B", "A", "C", game="Go")
    club.play(("A", "B"), "C")
    a, b = club.player("A").pk, club.player("B").pk
    statistics = answer(reader.get(f"players/{a}/statistics/"))
    assert [statistics["overall"][name] for name in ("matches", "wins", "losses", "seconds")] == [3, 2, 1, 1]
    assert [(each["game"]["name"], each["wins"]) for each in statistics["games"]] == [("Azul", 2), ("Go", 0)]
    tally = {"ahead": 1, "tied": 0, "behind": 1, "together": 1}
    assert {"player": {"id": b, "name": "B"}, **tally} in statistics["rivals"]
    assert tally.items() <= answer(reader.get(f"players/{a}/head-to-head/{b}/")).items()
    assert refused_fields(reader.get(f"players/{a}/head-to-head/{a}/")) == ["other"]


def test_someone_who_has_not_played_has_empty_statistics(reader, club):
    assert answer(reader.get(f"players/{club.player('A').pk}/statistics/"))["overall"] is None


def test_merging_players(api, club):
    club.play("Rob", "B")
    club.play("Robert", "C")
    rob, robert = club.player("Rob").pk, club.player("Robert").pk
    assert refused_fields(api.post(f"players/{rob}/merge/", {"target": rob})) == ["target"]
    assert answer(api.post(f"players/{rob}/merge/", {"target": robert}))["id"] == robert
    assert club.elos()["Robert"] == 1031.26


def test_a_games_direction_can_be_corrected(api, club):
    club.play("A", "B", scores=[9, 1])
    game = answer(api.patch(f"games/{club.game().pk}/", {"low_wins": True, "name": "Golf"}))
    assert (game["slug"], game["low_wins"], club.elos()["B"]) == ("azul", True, 1016)
    assert [each["id"] for each in api.rows("games/?name=azul")] == [game["id"]]


def test_merging_games(api, club):
    club.play("A", "B", game="Azull")
    answer(api.post(f"games/{club.game('Azull').pk}/merge/", {"target": club.game().pk}))
    assert ([game["name"] for game in api.rows("games/")], list(club.board("azul"))) == (["Azul"], ["A", "B"])


def test_a_deleted_match_comes_back_through_the_audit_log(scorer, club):
    url = f"matches/{club.play('A', 'B').pk}/"
    match = answer(scorer.get(url))
    scorer.delete(url)
    entry = scorer.rows(f"audit/?subject=match&subject_id={match['id']}")[0]
    assert (entry["verb"], entry["bot"], entry["undoable"]) == ("deleted", "Bot", True)
    answer(scorer.post(f"audit/{entry['id']}/undo/"), 204)
    assert answer(scorer.get(url)) == match
    assert refused_fields(scorer.post(f"audit/{entry['id']}/undo/")) == ["undo"]
