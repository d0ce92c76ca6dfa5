"""Holding an archive to the checks and limits of the forms. Runs no query."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from arenas.configuring import DETAILS, check_details
from arenas.limits import check_arenas, check_entrant_count, check_game_count, check_table_size, check_version_count
from arenas.models import Adjustment, Arena, Tournament
from arenas.models.matches import check_result
from arenas.models.tournaments import LARGEST_TABLE, MOST_ENTRANTS, MOST_ROUNDS
from arenas.rulebooks import Version, check_system, checked
from arenas.slugs import MAIN_SLUG
from communities.models import PlayerAlias
from communities.names import clean_stored_name
from communities.players import clean_external_id
from communities.times import refuse_future

Row = dict[str, Any]
Rows = dict[str, list[Row]]

MAX_ARENAS = 10_000  # each is rated by itself, and each game has one
MAX_ALIAS_LENGTH = 2200  # a name's key can be 18 times as long as the name
MAX_SALTS = 10  # every name that is looked up is digested with each
OPTIONAL_DETAILS = set().union(*DETAILS.values()) - {"name", "games"}


def _check_name(row: Row) -> None:
    row["name"] = clean_stored_name(row["name"])


def _check_player(row: Row) -> None:
    _check_name(row)
    row["external_id"] = clean_external_id(row["external_id"])


def _check_player_alias(row: Row) -> None:
    # A merged player's id would lead to someone else on this site.
    _require(row["kind"] != PlayerAlias.Kind.MERGED_ID and len(row["key"]) <= MAX_ALIAS_LENGTH)


def _check_game_alias(row: Row) -> None:
    _check_name(row)
    _require(len(row["name_key"]) <= MAX_ALIAS_LENGTH)


def _check_arena(row: Row) -> None:
    _check_name(row)
    check_system(row["system"])
    _require(not any(row[name] for name in OPTIONAL_DETAILS - DETAILS[row["kind"]]))
    _require(row["kind"] == Arena.Kind.TOURNAMENT or not row["overtime_until"])
    _require(bool(row["series_starts_at"] or not row["repeat"]))
    check_details(_arena(row))


# Each may tidy its row.
ROW_CHECKS: dict[str, Callable[[Row], None]] = {
    "players": _check_player,
    "player_aliases": _check_player_alias,
    "games": _check_name,
    "game_aliases": _check_game_alias,
    "arenas": _check_arena,
    "rule_versions": lambda row: refuse_future(row["created_at"], "created_at"),
    "adjustments": lambda row: Adjustment(at=row["at"], amount=row["amount"]).clean(),
    "tournaments": lambda row: check_table_size(Tournament(format=row["format"], table_size=row["table_size"])),
    "matches": lambda row: refuse_future(row["played_at"], "played_at"),
    "results": lambda row: check_result(row["score"], row["place"], row["team"]),
    "tables": lambda row: _require(row["position"] < MOST_ENTRANTS),
}


def _check_salts(rows: Rows) -> None:
    """A community's digests share their salts, and so do the digests of the parts of one player's names."""
    salts = defaultdict(set)
    for row in rows["player_aliases"]:
        if row["kind"] not in (PlayerAlias.Kind.NAME, PlayerAlias.Kind.EXTERNAL_ID):
            owner = None if row["kind"] == PlayerAlias.Kind.DIGEST else row["player"]
            salts[owner].add(row["key"].split(":")[1])
    _require(all(len(each) <= MAX_SALTS for each in salts.values()))


def _check_arenas(rows: Rows) -> None:
    if len(rows["arenas"]) > MAX_ARENAS:
        raise ValidationError(_("An archive has at most %(limit)d arenas.") % {"limit": MAX_ARENAS})
    check_game_count(len(rows["games"]))
    check_arenas(map(_arena, rows["arenas"]))
    by_kind = _grouped(rows["arenas"], "kind")
    _require([arena["slug"] for arena in by_kind[Arena.Kind.MAIN]] == [MAIN_SLUG])
    games = {(game["id"], game["slug"]) for game in rows["games"]}
    _require({(each["game"], each["slug"]) for each in by_kind[Arena.Kind.GAME]} == games)
    _require({each["id"] for each in by_kind[Arena.Kind.TOURNAMENT]} == {each["arena"] for each in rows["tournaments"]})
    _require({each["id"] for each in by_kind[Arena.Kind.CUSTOM]} >= {each["arena"] for each in rows["arena_games"]})


def _check_rules(rows: Rows) -> None:
    check_version_count(max(Counter(row["arena"] for row in rows["rule_versions"]).values(), default=0))
    arenas, leagues = {arena["id"]: arena for arena in rows["arenas"]}, _grouped(rows["leagues"], "version")
    for row in rows["rule_versions"]:
        arena = arenas[row["arena"]]
        version = Version(row["effective_from"], row["parameters"], [each["tier"] for each in leagues[row["id"]]])
        row["parameters"] = checked(arena["kind"], arena["system"], version).parameters


def _check_tournaments(rows: Rows) -> None:
    entrants, rounds = _grouped(rows["entrants"], "tournament"), _grouped(rows["rounds"], "tournament")
    tables, chairs = _grouped(rows["tables"], "round"), _grouped(rows["chairs"], "table")
    entered_in = {match["id"]: match["tournament"] for match in rows["matches"] if match["tournament"]}
    for tournament in rows["tournaments"]:
        players = {entrant["player"] for entrant in entrants[tournament["id"]]}
        numbers = sorted(each["number"] for each in rounds[tournament["id"]])
        _require(numbers == list(range(1, min(len(numbers), MOST_ROUNDS) + 1)))
        for paired in rounds[tournament["id"]]:
            _require(0 < sum(len(chairs[table["id"]]) for table in tables[paired["id"]]) <= MOST_ENTRANTS)
            for table in tables[paired["id"]]:
                _require(len(chairs[table["id"]]) <= LARGEST_TABLE)
                _require(not table["match"] or entered_in.get(table["match"]) == tournament["id"])
                players.update(chair["player"] for chair in chairs[table["id"]])
        check_entrant_count(len(players))


# What takes more than one row to check, by the section that is named if it fails.
SECTION_CHECKS: dict[str, Callable[[Rows], None]] = {
    "player_aliases": _check_salts,
    "arenas": _check_arenas,
    "rule_versions": _check_rules,
    "tournaments": _check_tournaments,
}


def _arena(row: Row) -> Arena:
    return Arena(**{name: value for name, value in row.items() if name != "game"})


def _grouped(rows: Iterable[Row], by: str) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[by]].append(row)
    return groups


def _require(condition: bool) -> None:
    """For what no form can be made to store, and so has no message."""
    if not condition:
        raise ValueError
