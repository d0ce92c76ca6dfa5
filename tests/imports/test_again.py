"""Importing again adds only what is new, and undoes nothing that was done on the site."""

import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from arenas.drafts import MatchDraft
from arenas.games import update_game
from arenas.importing.undoing import undo_import
from arenas.matches import delete_match, update_match
from arenas.merging import merge_players
from arenas.readers.records import Options
from arenas.spreadsheets import csv_chunks
from communities.players import update_player
from ratings.anonymising import anonymise_player
from ratings.exports import match_rows
from ratings.imports import Importer
from tests.imports.helpers import archive_of, bring, counts, names, results, sample

HEADER = "date,game,winner,loser\n"
FIRST = HEADER + "2025-01-01,Go,Rob,Ada\n2025-01-01,Go,Rob,Ada\n2025-01-02,Go,Robert,Ada\n"
LONGER = FIRST + "2025-01-01,Go,Rob,Ada\n2025-01-03,Go,Ada,Rob\n"


def turn_round(club, match):
    draft = MatchDraft.of(match)
    seats = [seat._replace(place=2 if seat.place == 1 else 1) for seat in draft.seats]
    update_match(club.actor, match, replace(draft, seats=seats))


def test_a_longer_file_adds_only_its_new_rows_even_an_equal_one(community):
    bring(community, FIRST)
    assert counts(bring(community, LONGER), "added", "known", "lookalikes") == (2, 3, 0)


def test_overlapping_files_in_one_import_add_each_match_once(community):
    assert counts(bring(community, FIRST, LONGER, FIRST), "added", "known") == (5, 6)


def test_corrections_deletions_merges_and_renames_stay(club):
    bring(club.community, FIRST)
    first, second, _ = club.community.matches.order_by("id")
    turn_round(club, first)
    delete_match(club.actor, second)
    merge_players(club.actor, club.player("Rob"), club.player("Robert"))
    update_player(club.actor, club.player("Ada"), name="Ada L")
    update_game(club.actor, club.game("Go"), name="Baduk")
    bring(club.community, FIRST + "2025-01-03,Go,Ada,Rob\n")
    assert results(club.community) == ["Ada L > Robert", "Robert > Ada L", "Ada L > Robert"]
    assert (names(club.community), club.community.games.count()) == (["Ada L", "Robert"], 1)


def test_an_anonymised_name_does_not_come_back(club):
    bring(club.community, sample("bgstats_export.json"))
    hidden = anonymise_player(club.actor, club.player("Mira"))
    bring(club.community, sample("bgg_plays.xml"), date="2025-01-01")
    bring(club.community, HEADER + "2025-04-01,Go,Mira & Lev,Kofi\n2025-05-01,Go,mira,Kofi\n")
    assert results(club.community)[-1] == f"{hidden.name} > Kofi"
    stored = json.dumps(list(club.community.imports.values()), default=str) + archive_of(club.community)
    assert "mira" not in stored.lower()
    assert "bgg:1" not in club.community.player_aliases.values_list("key", flat=True)


def test_another_file_with_the_same_match_numbers_overwrites_nothing(community):
    bring(community, "match,date,game,player,score\n1,2025-01-01,Go,A,2\n1,2025-01-01,Go,B,1")
    bring(community, "match,date,game,player,score\n1,2025-01-01,Go,C,3\n1,2025-01-01,Go,D,4")
    assert results(community) == ["A 2 > B 1", "D 4 > C 3"]


def test_a_match_recorded_by_hand_is_skipped_once_unless_wanted(club):
    club.play("Rob", "Ada", game="Go", at=datetime(2025, 1, 1, 19, tzinfo=UTC))
    assert counts(bring(club.community, FIRST), "added", "lookalikes") == (2, 1)
    assert counts(bring(club.community, FIRST), "added", "known", "lookalikes") == (0, 2, 1)
    assert counts(bring(club.community, FIRST, keep_lookalikes=True), "added") == (1,)


def test_a_rematch_at_another_time_is_no_lookalike(community):
    bring(community, HEADER + "2025-01-01 19:00,Go,A,B\n")
    assert counts(bring(community, HEADER + "2025-01-01 19:20,Go,A,B\n"), "added") == (1,)


def test_one_play_in_two_logs_is_one_match(community):
    log = sample("bgg_plays.xml").replace(b"2025-03-07", b"2025-02-02").replace(b'name="Lev"', b'name="Noor"')
    summary = bring(community, sample("bgstats_export.json"), log, date="2025-01-01")
    assert counts(summary, "added", "lookalikes", "new_players") == (16, 1, 5)


def test_an_old_export_brings_back_nothing_corrected_or_deleted(club):
    first, second = club.play("A", "B"), club.play("B", "C")
    export = "".join(csv_chunks(match_rows(club.actor)))
    turn_round(club, first)
    delete_match(club.actor, second)
    assert counts(bring(club.community, export), "added") == (0,)


def later_export(day="2025-06-01"):
    """The play of 1 February with Kofi as its winner, and one more play."""
    export = json.loads(sample("bgstats_export.json").decode().replace("CCCCCCCC", "cccccccc"))
    changed = export["plays"][-1]
    export["plays"].insert(0, json.loads(json.dumps(changed)) | {"uuid": "new", "playDate": "2025-03-01 10:00:00"})
    changed["modificationDate"] = f"{day} 00:00:00"
    for seat in changed["playerScores"]:
        seat["winner"] = not seat["winner"]
    return json.dumps(export)


def test_a_later_bg_stats_export_updates_and_can_be_undone(club):
    bring(club.community, sample("bgstats_export.json"))
    before = results(club.community), club.elos()
    assert counts(bring(club.community, later_export()), "added", "updated", "known") == (1, 1, 9)
    assert results(club.community)[0] == "Kofi 38.5 > Mira 58"
    assert counts(bring(club.community, sample("bgstats_export.json")), "added", "updated") == (0, 0)
    undo_import(club.actor, club.community.imports.latest("id"))
    assert (results(club.community), club.elos()) == before


def test_two_exports_in_one_import_give_the_later_version(community):
    assert counts(bring(community, sample("bgstats_export.json"), later_export()), "added") == (11,)
    assert results(community)[0] == "Kofi 38.5 > Mira 58"


@pytest.mark.parametrize("change", ["form", "shell", "deletion"])
def test_a_later_export_leaves_a_play_that_was_changed_here(club, change):
    bring(club.community, sample("bgstats_export.json"))
    match = club.community.matches.earliest("played_at")
    if change == "form":
        update_match(club.actor, match, replace(MatchDraft.of(match), friendly=True))
    elif change == "shell":
        result = match.results.first()
        result.score = 59
        result.save()
    else:
        delete_match(club.actor, match)
    before = results(club.community)
    assert counts(bring(club.community, later_export()), "added", "updated") == (1, 0)
    assert results(club.community)[:-1] == before


def test_a_plan_that_has_been_overtaken_is_made_again(club):
    first, second = (Importer(club.actor, [("file", FIRST.encode())], Options()) for _ in range(2))
    first.commit()
    second.commit()
    assert (club.community.matches.count(), second.summary["counts"]["added"]) == (3, 0)


def test_a_likely_duplicate_can_be_named_as_one_player_for_good(club):
    club.player("Robert")
    preview = Importer(club.actor, [("file", FIRST.encode())], Options()).summary
    assert preview["new_players"] == [{"name": "Rob", "like": "Robert"}, {"name": "Ada", "like": ""}]
    bring(club.community, FIRST, same_players={"rob": "Robert"})
    bring(club.community, LONGER)
    assert names(club.community) == ["Ada", "Robert"]


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        (HEADER + "2025-01-01,TAVLA İKİ,DEMİROK,Kırtaç\u200d\n", {"source": "sheet", "key": -2559007192477919983}),
        (
            '[Date "2025.01.01"]\n[White "DEMİROK"]\n[Black "Kırtaç\u200d"]\n[Result "1-0"]\n',
            {"source": "pgn", "key": 8762252872175513841, "version": -7905825386061454208},
        ),
    ],
)
def test_the_fingerprints_that_release_1_0_0_stored_are_recognised(community, text, stored):
    community.imports.create(state="done").fingerprints.create(**stored)
    summary = bring(community, text)
    assert (counts(summary, "added", "known"), summary["remarks"]) == ((0, 1), [])
