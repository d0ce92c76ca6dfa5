"""An export as a file, for the site, the API and the command alike."""

import io
import time
from collections.abc import Callable
from contextlib import closing
from tempfile import SpooledTemporaryFile
from typing import IO

from django.core.exceptions import ValidationError
from django.http import FileResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from arenas.archives.writing import write_archive
from arenas.models import Arena
from arenas.spreadsheets import csv_chunks, write_xlsx
from communities.permissions import Action, Actor
from ratings.boards import read_board
from ratings.export_turns import lane_for
from ratings.exports import Rows, board_rows, ledger_rows, match_rows

NEEDS = {"matches": Action.READ, "board": Action.READ, "ledger": Action.SEE_HIDDEN, "archive": Action.SEE_HIDDEN}
SHEET_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
IN_MEMORY = 4_000_000  # bytes


class _Export(SpooledTemporaryFile):
    """The response closes it once it is sent."""

    end_turn: Callable[[], object] | None = None

    def close(self) -> None:
        super().close()
        if self.end_turn:
            self.end_turn()


def rows_of(actor: Actor, what: str, arena: Arena) -> Rows:
    actor.require(NEEDS[what])
    if what == "board":
        return board_rows(read_board(arena))
    return {"matches": match_rows, "ledger": ledger_rows}[what](actor, arena)


def download(actor: Actor, what: str, arena: Arena, sheet_type: str, *, for_excel: bool = False) -> FileResponse:
    """Written whole before the answer begins, so that a slow reader holds no database snapshot open.

    Excel reads a CSV as UTF-8 only if it starts with a byte order mark, which scripts trip over.
    Raises `BusyError` while another long export has the turn.
    """
    actor.require(NEEDS[what])
    if sheet_type not in SHEET_TYPES:
        raise ValidationError({"format": _("Choose one of: %(choices)s.") % {"choices": ", ".join(SHEET_TYPES)}})
    file = _Export(IN_MEMORY)
    try:
        if lane := None if (what, sheet_type) == ("board", "csv") else lane_for(actor):
            file.end_turn = lane.enter(file)
        started = time.thread_time()
        try:
            _write(actor, what, arena, sheet_type, file, for_excel)
        finally:
            if lane:
                lane.rest_after(time.thread_time() - started)
    except BaseException:
        file.close()
        raise
    file.seek(0)
    scope = [] if what == "archive" or arena.kind == Arena.Kind.MAIN else [arena.slug]
    stem = "-".join([actor.community.slug, *scope, what, timezone.localdate().isoformat()])
    ending, content_type = ("json", "application/json") if what == "archive" else (sheet_type, SHEET_TYPES[sheet_type])
    return FileResponse(file, as_attachment=True, filename=f"{stem}.{ending}", content_type=content_type)


def _write(actor: Actor, what: str, arena: Arena, sheet_type: str, file: IO[bytes], for_excel: bool) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    if what == "archive":
        write_archive(actor, text)
    else:
        with closing(rows_of(actor, what, arena)) as rows:
            if sheet_type == "xlsx":
                write_xlsx(rows, file)
            else:
                text.write("\ufeff" * for_excel)
                text.writelines(csv_chunks(rows))
    text.detach()
