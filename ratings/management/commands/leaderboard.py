import json
from argparse import ArgumentParser
from typing import Any

from arenas.slugs import MAIN_SLUG
from arenas.spreadsheets import csv_chunks
from communities.times import parse_moment
from config.commands import SiteCommand
from ratings.boards import Board, read_board
from ratings.engine.ranking import Row
from ratings.exports import board_rows
from ratings.settling import is_settling, settle


class Command(SiteCommand):
    help = "Print an arena's whole board."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("community")
        parser.add_argument("--arena", metavar="SLUG", default=MAIN_SLUG)
        parser.add_argument("--at", metavar="TIME", help="an ISO 8601 time, or a date for the start of that day")
        parser.add_argument("--format", choices=["table", "csv", "json"], default="table")

    def handle(self, community: str, arena: str, at: str | None, format: str, **_: Any) -> None:
        chosen = self.arena(self.community(community), arena)
        moment = parse_moment(at, chosen.community.zone, "--at") if at else None
        if is_settling(chosen.community_id):
            settle(chosen.community_id)
        board = read_board(chosen, moment)
        if format == "json":
            self.stdout.write(json.dumps([row.as_json() for row in board.rows], ensure_ascii=False))
        elif format == "csv":
            self.stdout.write("".join(csv_chunks(board_rows(board))), ending="")
        else:
            self.stdout.write(_table(board) if board.rows else "Nobody is on this board yet.")


def _table(board: Board) -> str:
    # rich's own tables take seconds over a few thousand rows.
    from rich.cells import cell_len, set_cell_size

    width = max(len("Player"), *(cell_len(row.name) for row in board.rows))
    lines = [("Rank", "Player", "League", "Rating", "Matches", "")]
    lines += [
        (str(row.rank or "-"), row.name, row.league or "", str(row.shown_rating), str(row.career.matches), _hint(row))
        for row in board.rows
    ]
    return "\n".join(
        f"{rank:>4}  {set_cell_size(name, width)}  {league:7}  {rating:>6}  {matches:>7}  {hint}".rstrip()
        for rank, name, league, rating, matches, hint in lines
    )


def _hint(row: Row) -> str:
    if row.wins_needed:
        return "~{}–{} wins to promotion".format(*row.wins_needed)
    if row.matches_to_top:
        return f"{row.matches_to_top} more to the top league"
    return str(row.note or "")
