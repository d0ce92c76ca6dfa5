"""Checking an archive, which anyone may have edited, and turning it into plain rows."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _

from arenas.archives.checks import ROW_CHECKS, SECTION_CHECKS, Row
from arenas.archives.sections import SECTIONS, VERSION, Section
from arenas.drafts import Seat, check_seat_count
from arenas.models import Arena, Match
from arenas.readers.records import Entry, Memo, Reading, Record, UnreadableError
from arenas.rulebooks import Rulebook, Version
from communities.models import Community
from communities.names import clean_name
from communities.times import EARLIEST, in_range
from ratings.systems.leagues import TIERS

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

    def main_rulebook(self) -> Rulebook:
        main = next(arena for arena in self.rows["arenas"] if arena["kind"] == Arena.Kind.MAIN)
        versions = [
            Version(row["effective_from"], row["parameters"], self._tiers(row["id"]))
            for row in self.rows["rule_versions"]
            if row["arena"] == main["id"]
        ]
        return Rulebook(main["system"], sorted(versions, key=lambda version: version.effective_from or EARLIEST))

    def _tiers(self, version_id: int) -> list[str]:
        chosen = {league["tier"] for league in self.rows["leagues"] if league["version"] == version_id}
        return [tier for tier in TIERS if tier in chosen]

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
    for name, check in SECTION_CHECKS.items():
        with _blaming(name):
            check(rows)
    with _blaming("results"):
        seats = archive.seats()
        for match in rows["matches"]:
            check_seat_count(seats[match["id"]])
    return archive


@contextmanager
def _blaming(where: str) -> Iterator[None]:
    try:
        yield
    except (ValidationError, LookupError, TypeError, ValueError) as error:
        raise _damaged(where, error) from None


def _read_settings(stored: Any) -> Row:
    fields: list[Any] = [Community._meta.get_field(name) for name in ("name", "description", "timezone")]
    with _blaming("community"):
        settings = {field.name: _cleaner(field, {})(stored[field.name]) for field in fields}
        return settings | {"name": clean_name(settings["name"])}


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
            raise _damaged(f"{section.name}.{number}.{name}".rstrip("."), error) from None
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


def _damaged(where: str, error: Exception | None = None) -> UnreadableError:
    reason = error.messages[0] if isinstance(error, ValidationError) else ""
    return UnreadableError(f"{_('The archive is damaged.')} {reason}".strip(), value=where)
