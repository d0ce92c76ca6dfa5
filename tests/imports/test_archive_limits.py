"""An archive meets the limits and checks of the forms."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from arenas.configuring import create_arena
from tests.club import START
from tests.events.cup import Cup
from tests.imports.helpers import archive_of, bring, other_club

YEAR_27 = {
    "starts_at": "0027-01-01T00:00:00+00:00",
    "ends_at": "0027-01-31T00:00:00+00:00",
    "series_starts_at": "0027-01-01T00:00:00+00:00",
}
MAIN, SEASON, CUSTOM = 0, 1, 2


@pytest.fixture
def archive(club):
    create_arena(club.actor, "season", name="Month", starts_at=timezone.now(), repeat="monthly")
    create_arena(club.actor, "custom", name="Duels")
    club.play("Ada", "Bo")
    Cup(club, "CD").play_round()
    return json.loads(archive_of(club.community))


def edit(section, row=0, **values):
    return lambda archive: archive[section][row].update(values)


def add(section, count, values, like=0):
    """`values` takes a number that is free as an id."""

    def spoil(archive):
        model = archive[section][like] if archive[section] else {}
        archive[section] += [model | values(number) for number in range(10**6, 10**6 + count)]

    return spoil


def many_series(archive):
    start = (timezone.now() - timedelta(days=15 * 365)).isoformat()
    archive["arenas"][SEASON].update(starts_at=start, ends_at=start, series_starts_at=start)
    add("arenas", 1, lambda n: {"id": n, "slug": f"s{n}"}, SEASON)(archive)


def many_entrants(archive):
    add("players", 255, lambda n: {"id": n, "name": f"P{n}"})(archive)
    add("entrants", 255, lambda n: {"player": n})(archive)


def aliases(count, **values):
    def spoil(archive):
        player = archive["players"][0]["id"]
        add("player_aliases", count, lambda n: {"player": player, "key": f"name:{n}:0"} | values)(archive)

    return spoil


SPOILT = {
    "a monthly season from the year 27": (edit("arenas", SEASON, **YEAR_27), "240 past seasons"),
    "several old series": (many_series, "240 past seasons"),
    "overlapping arenas": (add("arenas", 100, lambda n: {"id": n, "slug": f"c{n}"}, CUSTOM), "100 seasons and custom"),
    "rule versions": (
        add("rule_versions", 100, lambda n: {"id": n, "effective_from": (START + timedelta(seconds=n)).isoformat()}),
        "100 versions",
    ),
    "games": (add("games", 5000, lambda n: {"id": n, "name": f"G{n}", "slug": f"g{n}"}), "5000 games"),
    "sides": (add("results", 199, lambda n: {"player": None}), "200 sides"),
    "a match of nobody": (add("matches", 1, lambda n: {"id": n}), "at least one player"),
    "entrants": (many_entrants, "256 entrants"),
    "a knockout of tables": (edit("tournaments", format="knockout", table_size=4), "for duels"),
    "a gap in the rounds": (edit("rounds", number=301), "damaged"),
    "an empty round": (add("rounds", 1, lambda n: {"id": n, "number": 2}), "damaged"),
    "a crowded table": (add("chairs", 5, lambda n: {}), "damaged"),
    "a huge bracket": (edit("tables", position=30_000), "damaged"),
    "a table's match outside its tournament": (edit("matches", -1, tournament=None), "damaged"),
    "an arena of one side": (edit("arenas", CUSTOM, max_sides=1), "below 2"),
    "a main arena that ends": (edit("arenas", MAIN, ends_at=START.isoformat()), "damaged"),
    "an arena's name": (edit("arenas", CUSTOM, name="a\x1b[2J"), "control characters"),
    "the community's name": (lambda archive: archive["community"].update(name="\x07"), "control characters"),
    "an outside id": (edit("players", external_id="a\nb"), "damaged"),
    "a merged id": (aliases(1, kind="merged_id", key="1"), "damaged"),
    "a long alias": (aliases(1, kind="name", key="x" * 10_000), "damaged"),
    "many salts": (aliases(11, kind="digest"), "damaged"),
}


@pytest.mark.parametrize(("spoil", "words"), SPOILT.values(), ids=SPOILT)
def test_what_no_form_would_store_is_refused(archive, spoil, words):
    spoil(archive)
    other = other_club()
    assert [words in error["message"] for error in bring(other, json.dumps(archive))["errors"]] == [True]
    assert other.arenas.count() == 1


def test_the_archive_that_these_spoil_is_sound(archive):
    assert not bring(other_club(), json.dumps(archive))["errors"]
