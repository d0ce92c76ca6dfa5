"""Checking an archive, which anyone may have edited, and turning it into plain rows."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _

from arenas.archives.sections import SECTIONS, VERSION, Section
from arenas.drafts import MOST_SEATS, Seat
from arenas.models import Arena, Match
from arenas.models.matches import check_result
from arenas.readers.records import Entry, Memo, Reading, Record, UnreadableError
from arenas.rulebooks import Version, check_system, checked
from arenas.slugs import MAIN_SLUG
from communities.models import Community
from communities.names import clean_name
from communities.times import in_range, refuse_future

Row = dict[str, Any]
JSON_TYPES: dict[type, tuple[type, ...]] = {
    models.BooleanField: (bool,),
    models.FloatField: (int, float),
    models.JSONField: (dict,),
    models.IntegerField: (int, str),
    models.Field: (str,),
}


@dataclass
class Archive:
    """Every row has each field of its section, and every reference leads somewhere."""

    community: Row
    rows: dict[str, list[Row]]

    def seats(self) -> dict[int, list[Seat]]:
        seats = defaultdict(list)
        for row in self.rows["results"]:
            seats[row["match"]].append(Seat(row["player"], row["team"], row["score"], row["place"]))
        return seats

    def give_records(self, reading: Reading) -> None:
        """The matches alone, for a community that has a history of its own."""
        names = {player["id"]: player["name"] for player in self.rows["players"]}
        games, seats = {game["id"]: game for game in self.rows["games"]}, self.seats()
        reading.low_wins = {game["name"]: game["low_wins"] for game in games.values()}
        for number, match in enumerate(self.rows["matches"], 1):
            if entries := [Entry(names.get(seat[0], ""), *seat[1:]) for seat in seats[match["id"]]]:
                facts = match["reference"], match["forfeit"], match["friendly"]
                reading.add(Record([number], match["played_at"], games[match["game"]]["name"], entries, *facts))


def read_archive(document: Row) -> Archive:
    if document.get("version") != VERSION:
        message = _("This archive is from another version of Leaguehall. This one reads version %(version)d.")
        raise UnreadableError(message % {"version": VERSION}, column="version", value=str(document.get("version")))
    ids: dict[type, set[int]] = {}
    rows = {section.name: _read_section(section, document.get(section.name), ids) for section in SECTIONS}
    archive = Archive(_read_settings(document.get("community")), rows)
    try:
        _check_arenas(archive)
    except ValidationError as error:
        raise _damaged("arenas", error.messages[0]) from None
    seated: dict[int, int] = defaultdict(int)
    for result in rows["results"]:
        seated[result["match"]] += 1
    if max(seated.values(), default=0) > MOST_SEATS:
        raise _damaged("results")
    return archive


def _read_settings(stored: Any) -> Row:
    fields: list[Any] = [Community._meta.get_field(name) for name in ("name", "description", "timezone")]
    try:
        return {field.name: _cleaner(field, {})(stored[field.name]) for field in fields}
    except (ValidationError, LookupError, TypeError, ValueError):
        raise _damaged("community") from None


def _read_section(section: Section, rows: Any, ids: dict[type, set[int]]) -> list[Row]:
    if not isinstance(rows, list):
        raise _damaged(section.name)
    cleaners = [(field.name, _cleaner(field, ids)) for field in section.fields]
    names, check, name = {field.name for field in section.fields}, ROW_CHECKS.get(section.name), ""
    for number, row in enumerate(rows):
        try:
            if not row.keys() <= names:
                name = min(row.keys() - names)
                raise ValueError
            for name, clean in cleaners:
                row[name] = clean(row.get(name))
            name = ""
            if check:
                check(row)
        except (ValidationError, TypeError, ValueError, AttributeError, OverflowError) as error:
            reason = error.messages[0] if isinstance(error, ValidationError) else ""
            raise _damaged(f"{section.name}.{number}.{name}".rstrip("."), reason) from None
    if "id" in names:
        ids[section.model] = {row["id"] for row in rows}
        if len(ids[section.model]) < len(rows):
            raise _damaged(f"{section.name}.id")
    return rows


def _cleaner(field: Any, ids: dict[type, set[int]]) -> Callable[[Any], Any]:
    if field.is_relation:
        known = ids[field.related_model]
        # A fingerprint outlives its match.
        is_loose = field.related_model is Match and not field.db_constraint

        def reference(value: Any) -> int | None:
            if value in known:
                return value
            if is_loose or (value is None and field.null):
                return None
            raise ValidationError(_("The file has nothing with this id."))

        return reference
    types = next(types for kind, types in JSON_TYPES.items() if isinstance(field, kind))

    def clean(value: Any) -> Any:
        if value is None and not field.primary_key:
            value = field.get_default()
            if value is None and field.null:
                return None
        elif type(value) not in types or (type(value) is str and b"\0" in value.encode()):
            raise TypeError
        if isinstance(field, models.DateTimeField):
            return in_range(datetime.fromisoformat(value) if type(value) is str else value, field.name)
        if value is None:
            raise TypeError
        return field.clean(value, None)

    if isinstance(field, models.JSONField):
        return clean
    if field.primary_key:
        return _identifier
    return Memo(clean).__getitem__


def _identifier(value: Any) -> int:
    if type(value) is not int or value < 1:
        raise TypeError
    return value


def _check_name(row: Row) -> None:
    row["name"] = clean_name(row["name"])


def _check_adjustment(row: Row) -> None:
    refuse_future(row["at"], "at")
    if not abs(row["amount"]) > 0:
        raise ValueError


ROW_CHECKS: dict[str, Callable[[Row], None]] = {
    "players": _check_name,
    "games": _check_name,
    "arenas": lambda row: check_system(row["system"]),
    "adjustments": _check_adjustment,
    "matches": lambda row: refuse_future(row["played_at"], "played_at"),
    "results": lambda row: check_result(row["score"], row["place"], row["team"]),
}


def _check_arenas(archive: Archive) -> None:
    rows = archive.rows
    arenas = {arena["id"]: arena for arena in rows["arenas"]}
    by_kind = defaultdict(list)
    for arena in arenas.values():
        by_kind[arena["kind"]].append(arena)
    if (
        [arena["slug"] for arena in by_kind[Arena.Kind.MAIN]] != [MAIN_SLUG]
        or {(each["game"], each["slug"]) for each in by_kind[Arena.Kind.GAME]}
        != {(game["id"], game["slug"]) for game in rows["games"]}
        or {each["id"] for each in by_kind[Arena.Kind.TOURNAMENT]} != {each["arena"] for each in rows["tournaments"]}
        or any(arena["repeat"] and not arena["series_starts_at"] for arena in arenas.values())
    ):
        raise _damaged("arenas")
    leagues = defaultdict(list)
    for league in rows["leagues"]:
        leagues[league["version"]].append(league["tier"])
    for row in rows["rule_versions"]:
        arena = arenas[row["arena"]]
        version = Version(row["effective_from"], row["parameters"], leagues[row["id"]])
        row["parameters"] = checked(arena["kind"], arena["system"], version).parameters


def _damaged(where: str, reason: str = "") -> UnreadableError:
    return UnreadableError(f"{_('The archive is damaged.')} {reason}".strip(), value=where)
