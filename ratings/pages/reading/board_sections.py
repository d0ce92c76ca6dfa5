"""A page of a board, laid out for a template: a section per league, and each row's figures as text."""

from itertools import groupby
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from arenas.models import Arena, League
from arenas.phrases import translated
from config.templatetags import hall
from ratings.boards import Board
from ratings.engine.instants import to_instant
from ratings.engine.ranking import Row
from ratings.pages.reading.wording import form_pips, league_rule, promotion_hint, ranking_hint
from ratings.statistics.timelines import WEEK, Baselines, baselines
from ratings.systems.leagues import DAY

UNRANKED = "unranked"
MEDALS = {1: "gold", 2: "silver", 3: "bronze"}


class Line(NamedTuple):
    """A row as ready text. A template takes several times longer over filters and look-ups than over this."""

    id: str
    url: str
    rank: str
    medal: str
    name: str
    progress: str
    note: str
    hint: str
    form: str
    matches: str
    day: str
    week: str
    rating: str


class Section(NamedTuple):
    tier: str | None
    title: str
    rule: str
    lines: list[Line]


def sections_of(board: Board, arena: Arena) -> tuple[list[Section], int]:
    """The sections, and the instant until which time alone does not change them."""
    at, players = to_instant(board.at), [row.player_id for row in board.rows]
    day, week = (baselines(arena, players, at, span) for span in (DAY, WEEK))
    url = reverse("players", args=[arena.community.slug]) + "{}/" + hall.arena_query(arena)
    sections = [
        section(tier, board, [_line(row, arena, url.format(row.player_id), day, week) for row in rows])
        for tier, rows in groupby(board.rows, lambda row: row.league if row.rank else UNRANKED)
    ]
    if at == board.definition.scope.ends:
        return sections, board.valid_until
    return sections, min(board.valid_until, day.valid_until, week.valid_until)


def section(tier: str | None, board: Board, lines: list[Line]) -> Section:
    if tier == UNRANKED:
        return Section(tier, _("Unranked"), _("Too few matches in this arena for a rank."), lines)
    return Section(tier, str(League.Tier(tier).label) if tier else "", league_rule(tier, board.rules), lines)


def _line(row: Row, arena: Arena, url: str, day: Baselines, week: Baselines) -> Line:
    hint = promotion_hint(row) if row.rank else ranking_hint(arena.min_matches - row.career.matches)
    note, progress = row.note, row.progress
    return Line(
        id=str(row.player_id),
        url=url,
        rank=str(row.rank or "–"),
        medal=MEDALS.get(row.rank or 0, ""),
        name=row.name,
        progress="" if progress is None else f"{progress:.2f}",
        note=translated(note) if note else "",
        hint="" if arena.is_finished else hint,
        form=form_pips(row.career),
        matches=str(row.career.matches),
        day=_movement(row, day),
        week=_movement(row, week),
        rating=hall.rating(row.rating),
    )


def _movement(row: Row, period: Baselines) -> str:
    before = period.ratings.get(row.player_id)
    return "" if before is None else hall.change(row.rating - before)
