import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from arenas.archives.writing import write_archive
from arenas.slugs import MAIN_SLUG
from arenas.spreadsheets import csv_chunks, write_xlsx
from communities.permissions import Actor
from config.commands import SiteCommand
from ratings.downloads import NEEDS, SHEET_TYPES, left_out_of_matches, rows_of
from ratings.settling import is_settling, settle


class Command(SiteCommand):
    help = "Write a community's matches, an arena's ledger or board, or the whole archive to standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("community")
        parser.add_argument("what", choices=NEEDS)
        parser.add_argument("--arena", metavar="SLUG", default=MAIN_SLUG)
        parser.add_argument("--format", choices=SHEET_TYPES, default="csv", help="an archive is always JSON")

    def handle(self, community: str, what: str, arena: str, format: str, **_: Any) -> None:
        actor = Actor.operator(self.community(community))
        chosen = self.arena(actor.community, arena)
        if what == "archive":
            self.stdout.ending = ""
            write_archive(actor, self.stdout)
            return
        if is_settling(actor.community.pk):
            settle(actor.community.pk)
        if what == "matches" and (warning := left_out_of_matches(actor, chosen)):
            self.stderr.write(warning)
        rows = rows_of(actor, what, chosen)
        if format == "csv":
            for chunk in csv_chunks(rows):
                self.stdout.write(chunk, ending="")
        elif self.stdout.isatty():
            raise CommandError("A workbook is not text. Send it to a file: … --format xlsx > matches.xlsx")
        else:
            write_xlsx(rows, sys.stdout.buffer)
