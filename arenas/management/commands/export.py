from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from arenas.slugs import MAIN_SLUG
from arenas.spreadsheets import csv_chunks, write_xlsx
from communities.permissions import Actor
from config.commands import SiteCommand
from ratings.boards import read_board
from ratings.exports import board_rows, ledger_rows, match_rows
from ratings.settling import is_settling, settle


class Command(SiteCommand):
    help = "Write a community's matches, an arena's ledger or board, or the whole archive to standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("community")
        parser.add_argument("what", choices=["matches", "ledger", "board", "archive"])
        parser.add_argument("--arena", metavar="SLUG", default=MAIN_SLUG)
        parser.add_argument("--format", choices=["csv", "xlsx"], default="csv", help="an archive is always JSON")

    def handle(self, community: str, what: str, arena: str, format: str, **_: Any) -> None:
        actor = Actor.operator(self.community(community))
        chosen = self.arena(actor.community, arena)
        if is_settling(actor.community.pk):
            settle(actor.community.pk)
        rows = {
            "matches": lambda: match_rows(actor, chosen),
            "ledger": lambda: ledger_rows(actor, chosen),
            "board": lambda: board_rows(read_board(chosen)),
        }[what]()
        if format == "csv":
            for chunk in csv_chunks(rows):
                self.stdout.write(chunk, ending="")
        elif self.stdout.isatty():
            raise CommandError("A workbook is not text. Send it to a file: … --format xlsx > matches.xlsx")
        else:
            write_xlsx(rows, self.stdout.buffer)
