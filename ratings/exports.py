"""A community's matches, ledgers and boards as rows, the first of which is the header."""

from collections.abc import Generator
from contextlib import closing
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

from arenas.models import Arena
from communities.database import fetch, fetch_lazily, snapshot
from communities.permissions import Action, Actor
from ratings.boards import Board
from ratings.changes import ENTRY_COLUMNS, Change
from ratings.definitions import definition_of, published
from ratings.engine.instants import to_moment

Rows = Generator[tuple[Any, ...], None, None]

MATCH_HEADER = (
    "match", "date", "game", "player", "score", "place", "team", "forfeit", "friendly", "anonymous", "low_wins",
)  # fmt: skip
BOARD_HEADER = (
    "rank", "player", "league", "rating", "matches", "wins_needed_min", "wins_needed_max", "matches_to_top",
)  # fmt: skip
FLAG = ("", "yes")


def match_rows(actor: Actor, arena: Arena | None = None) -> Rows:
    """The plain CSV, in rating order: every match, or those that an arena other than the main one rates."""
    actor.require(Action.READ)
    community = actor.community
    rated = ""
    if arena and arena.kind != Arena.Kind.MAIN:
        rated = f"AND m.id IN (SELECT match_id FROM ratings_ledgerentry WHERE arena_id = {arena.pk:d})"
    source = f"WHERE m.community_id = {community.pk:d} {rated} ORDER BY m.played_at, m.id"

    def rows() -> Rows:
        yield MATCH_HEADER
        with snapshot():
            labels, players = _labels(community.pk), dict(community.players.values_list("id", "name"))
            games = {game[0]: game[1:] for game in community.games.values_list("id", "name", "low_wins")}
            seats = _streamed(
                f"""SELECT m.id, m.played_at, m.game_id, m.forfeit, m.friendly, r.player_id, r.score, r.place, r.team
                FROM arenas_match m JOIN arenas_result r ON r.match_id = m.id {source}, r.id"""
            )
            with closing(seats):
                for (match_id, played_at, game_id, forfeit, friendly), results in groupby(seats, lambda row: row[:5]):
                    game, low_wins = games[game_id]
                    start = labels[match_id], _timestamp(played_at), game
                    for player_id, score, place, team in (row[5:] for row in results):
                        flags = FLAG[forfeit], FLAG[friendly], FLAG[player_id is None], FLAG[low_wins]
                        yield *start, players.get(player_id), _plain(score), place, team, *flags

    return rows()


def ledger_rows(actor: Actor, arena: Arena) -> Rows:
    """Every player's figures after each match or adjustment, unrounded, in rating order."""
    actor.require(Action.SEE_HIDDEN)

    def rows() -> Rows:
        with snapshot():
            definition = published(f"a.id = {arena.pk:d}")[arena.pk].definition or definition_of(arena)
            labels, players = _labels(arena.community_id), dict(actor.community.players.values_list("id", "name"))
            reasons = dict(arena.adjustments.values_list("id", "reason"))
            figures = ["elo_after" if name == "elo" else name for name in definition.system.state_type._fields[1:]]
            yield "match", "date", "player", "place", "rating_change", "rating_after", "league", *figures, "adjustment"
            entries = _streamed(
                f"""SELECT {ENTRY_COLUMNS} FROM ratings_ledgerentry e
                WHERE e.arena_id = {arena.pk:d} AND COALESCE(e.match_id, e.adjustment_id) IS NOT NULL ORDER BY e.id"""
            )
            with closing(entries):
                for row in entries:
                    change = Change.of(row, definition)
                    entry = change.entry
                    yield (
                        labels.get(entry.match_id), _timestamp(to_moment(entry.at)), players.get(entry.player_id),
                        entry.place or None, _plain(entry.change), _plain(entry.rating), change.league,
                        *map(_plain, change.career.state[1:]), reasons.get(entry.adjustment_id or 0),
                    )  # fmt: skip

    return rows()


def board_rows(board: Board) -> Rows:
    yield BOARD_HEADER
    for row in board.rows:
        values = row.as_json() | {"player": row.name}
        yield tuple(values[column] for column in BOARD_HEADER)


def _streamed(sql: str) -> Rows:
    """A few rows at a time: anyone may ask a public community for its whole history."""
    return fetch_lazily(sql, in_chunks=True)


def _labels(community_id: int) -> dict[int | None, str]:
    """Each match's reference, made unique where it is missing or repeated."""
    references = fetch("SELECT id, reference FROM arenas_match WHERE community_id = %s ORDER BY id", [community_id])
    taken = {reference.strip() for _, reference in references}
    labels: dict[int | None, str] = {}
    used = {""}
    for number, (match_id, reference) in enumerate(references, 1):
        label = reference.strip()
        if label in used:
            label = f"{label[:150] or 'match'}-{number}"
            while label in taken:
                label += "x"
            taken.add(label)
        used.add(label)
        labels[match_id] = label
    return labels


def _timestamp(moment: datetime) -> str:
    return (moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment).isoformat() + "Z"


def _plain(value: Any) -> Any:
    """71 for 71.0, and 1 for True."""
    return int(value) if value is not None and abs(value) < 1e15 and value == int(value) else value
