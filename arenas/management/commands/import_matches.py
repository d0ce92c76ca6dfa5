from argparse import ArgumentParser, ArgumentTypeError
from dataclasses import fields
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from arenas.importing.summaries import Summary
from arenas.management.import_text import errors_text, report_text
from arenas.readers.files import size_limit
from arenas.readers.records import File, Options
from communities.models import Community
from communities.names import name_key
from communities.permissions import Actor
from config.commands import SiteCommand
from ratings.imports import Importer


def pair(text: str) -> tuple[str, str]:
    left, equals, right = text.rpartition("=")
    if not (equals and left.strip() and right.strip()):
        raise ArgumentTypeError(f"“{text}” lacks one side of the =")
    return left.strip(), right.strip()


class Command(SiteCommand):
    help = "Import and rate matches from sheets (CSV, TSV, XLSX), BG Stats, BoardGameGeek, PGN or an archive."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("community")
        add("files", metavar="FILE", nargs="+", type=Path)
        add("--create", action="store_true", help="make the community if there is none")
        add("--public", action="store_true", help="with --create, make it public")
        add("--dry-run", action="store_true", help="say what would happen, and store nothing")
        add("--timezone", metavar="TZ", help="of the times that name none, and of a new community")
        add("--game", metavar="NAME", help="for matches that name none")
        add("--game-from-tab", action="store_true", help="each tab of a workbook is named after its game")
        add("--date", help="for matches that have none")
        add("--encoding", metavar="NAME", help="such as windows-1251; detected by default")
        add("--decimal", choices=["point", "comma"], help="the decimal mark, where 1,234 could be either")
        add("--map", dest="roles", metavar="HEADER=ROLE", type=pair, action="append", help="a column's role")
        add("--tab", dest="tabs", metavar="NAME", action="append", help="read only this tab of a workbook")
        add(
            "--same-player", dest="same_players", metavar="NAME=PLAYER", type=pair, action="append", help="who is meant"
        )
        add("--same-game", dest="same_games", metavar="NAME=GAME", type=pair, action="append", help="which is meant")
        add("--no-split", dest="split_teams", action="store_false", help="“A & B” is always one name")
        add("--skip-bad-rows", action="store_true", help="leave out the matches that cannot be read")
        add("--keep-lookalikes", action="store_true", help="add the matches that look already recorded")
        add("--edited-rows", choices=["correct", "add", "skip"], help="for other versions of stored matches")
        add("--level-scores", choices=["draw", "winner"], help="when winner and loser have the same score")
        add("--absent", metavar="VALUE", help="what a player's column holds when they did not play, or none")
        add("--keep-contradictions", action="store_true", help="winners outrank places, and places scores, always")
        add("--forget-choices", action="store_true", help="do not use what was chosen for these headers before")
        add = parser.add_mutually_exclusive_group().add_argument
        add("--low-wins", action="store_const", const=True, help="the lowest score wins")
        add("--high-wins", dest="low_wins", action="store_const", const=False, help="the highest score wins")
        add = parser.add_mutually_exclusive_group().add_argument
        for first, order, example in ("day", "dmy", "3 April"), ("month", "mdy", "4 March"), ("year", "ymd", "in 2003"):
            add(f"--{first}-first", dest="date_order", action="store_const", const=order, help=f"03-04-25 is {example}")

    def handle(self, community: str, files: list[Path], **given: Any) -> None:
        options = _options(given)
        target = Community.objects.filter(slug=community).first()
        if target is None:
            if not given["create"]:
                raise CommandError(f"There is no community “{community}”. Add --create to make it.")
            target = Community(
                slug=community, name=community, is_public=given["public"], timezone=options.timezone or "UTC"
            )
            target.clean_fields()
        with self.progress("Importing") as report:
            importer = Importer(Actor.operator(target), list(map(_read, files)), options, report)
            _check_mapped_headers(options, importer.summary)
            if not (given["dry_run"] or importer.summary["errors"]):
                importer.commit()
        if importer.summary["errors"]:
            raise CommandError(errors_text(importer.summary, target.zone))
        self.stdout.write(report_text(importer.summary, target, is_dry_run=given["dry_run"]))


def _options(given: dict[str, Any]) -> Options:
    values = {each.name: given[each.name] for each in fields(Options) if given.get(each.name) is not None}
    for name in values.keys() & {"roles", "same_players", "same_games"}:
        values[name] = dict(values[name])
    values["roles"] = {header: role.lower() for header, role in values.get("roles", {}).items()}
    values["decimal"] = {"point": ".", "comma": ","}.get(values.get("decimal", ""), "")
    return Options(**values)


def _check_mapped_headers(options: Options, summary: Summary) -> None:
    """A mistyped header would leave its column with another role than the one meant."""
    columns = [column for file in summary["files"] for column in file["columns"]]
    found = {name_key(each["header"]) for each in columns} | {f"#{each['number']}" for each in columns}
    for header in options.roles:
        if columns and name_key(header) not in found:
            headers = ", ".join(dict.fromkeys(f"“{each['header']}”" for each in columns))
            raise CommandError(f"--map names “{header}”, but there is no such column. Found: {headers}.")


def _read(path: Path) -> File:
    with path.open("rb") as file:
        return path.name, file.read(size_limit(file.peek(100)) + 1)
