"""An export as a file, for the site, the API and the command alike."""

import io
from contextlib import ExitStack, closing, nullcontext
from tempfile import SpooledTemporaryFile
from typing import IO

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import FileResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from arenas.archives.writing import write_archive
from arenas.models import Adjustment, Arena, Result
from arenas.spreadsheets import check_xlsx_rows, csv_chunks, write_xlsx
from communities.permissions import NO_ROLE, Action, Actor
from ratings.boards import read_board
from ratings.export_files import UnsentFile
from ratings.export_turns import turn_for
from ratings.exports import Rows, board_rows, ledger_rows, match_rows
from ratings.models import LedgerEntry, Standing

NEEDS = {"matches": Action.READ, "board": Action.READ, "ledger": Action.SEE_HIDDEN, "archive": Action.SEE_HIDDEN}
SHEET_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
IN_MEMORY = 64 * 1024  # bytes
FEW_ROWS = 2000  # an export of no more than these needs no turn
MAX_STRANGERS_XLSX_ROWS = 20_000  # a workbook takes ten times as long as a CSV


def rows_of(actor: Actor, what: str, arena: Arena) -> Rows:
    actor.require(NEEDS[what])
    if what == "board":
        return board_rows(read_board(arena))
    return {"matches": match_rows, "ledger": ledger_rows}[what](actor, arena)


def left_out_of_matches(actor: Actor, arena: Arena) -> str:
    """A warning if importing this arena's matches would not give its ratings, even under the same rules."""
    adjustments = Adjustment.objects.filter(arena__community=actor.community)
    count = (adjustments if arena.kind == Arena.Kind.MAIN else adjustments.filter(arena=arena)).count()
    message = ngettext(
        "The matches leave out %(count)d adjustment, so importing them gives other ratings. The archive has it.",
        "The matches leave out %(count)d adjustments, so importing them gives other ratings. The archive has them.",
        count,
    )
    return message % {"count": count} if count else ""


def download(
    actor: Actor, what: str, arena: Arena, sheet_type: str, *, address: str, for_excel: bool = False
) -> FileResponse:
    """Written whole before the answer begins, so that a slow reader holds neither a snapshot nor a turn.

    Excel reads a CSV as UTF-8 only if it starts with a byte order mark, which scripts trip over.
    Raises `BusyError` if the export is long and there is no turn for the caller at `address`.
    """
    actor.require(NEEDS[what])
    if sheet_type not in SHEET_TYPES:
        raise ValidationError({"format": _("Choose one of: %(choices)s.") % {"choices": ", ".join(SHEET_TYPES)}})
    if sheet_type == "xlsx" and what != "archive":
        _check_workbook(actor, _source(what, arena))
    with ExitStack() as on_failure, turn_for(actor, address) if _is_long(what, arena) else nullcontext():
        file = on_failure.enter_context(SpooledTemporaryFile(IN_MEMORY, dir=str(settings.DATA_DIR)))
        _write(actor, what, arena, sheet_type, file, for_excel)
        on_failure.pop_all()
    scope = [] if what == "archive" or arena.kind == Arena.Kind.MAIN else [arena.slug]
    stem = "-".join([actor.community.slug, *scope, what, timezone.localdate().isoformat()])
    ending, content_type = ("json", "application/json") if what == "archive" else (sheet_type, SHEET_TYPES[sheet_type])
    return FileResponse(UnsentFile(file), as_attachment=True, filename=f"{stem}.{ending}", content_type=content_type)


def _source(what: str, arena: Arena) -> QuerySet:
    """As many rows as the sheet will have, or nearly."""
    if what == "board":
        return Standing.objects.filter(arena=arena)
    entries = LedgerEntry.objects.filter(arena=arena)
    if what == "ledger":
        return entries.exclude(match=None, adjustment=None)
    if arena.kind == Arena.Kind.MAIN or what == "archive":
        return Result.objects.filter(match__community=arena.community_id)
    return Result.objects.filter(match__in=entries.values("match"))


def _is_long(what: str, arena: Arena) -> bool:
    """Any export but a board reads the names of all players and the references of all matches."""
    community = arena.community
    read: list[QuerySet] = [] if what == "board" else [community.players.all(), community.matches.all()]
    return what == "archive" or any(_exceeds(rows, FEW_ROWS) for rows in (*read, _source(what, arena)))


def _check_workbook(actor: Actor, rows: QuerySet) -> None:
    if actor.role > NO_ROLE:
        check_xlsx_rows(rows.count() + 1)
    elif _exceeds(rows, MAX_STRANGERS_XLSX_ROWS):
        message = _("Only members can export a workbook of more than %(limit)d rows. Export CSV instead.")
        raise ValidationError({"format": message % {"limit": MAX_STRANGERS_XLSX_ROWS}})


def _exceeds(rows: QuerySet, limit: int) -> bool:
    return rows.order_by()[limit:].exists()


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
