"""A round's tables as the templates show them."""

from collections.abc import Iterable
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.translation import gettext as _

from arenas.pages.events.frame import player_links, url_of
from arenas.pairing.history import Sitting
from arenas.tournaments.access import may_run
from arenas.tournaments.progress import PairedRound, PairedTable, Progress
from communities.permissions import Action, Actor


class ShownChair(NamedTuple):
    player_id: int
    name: str
    link: str
    result: str
    has_won: bool
    has_withdrawn: bool


def chairs_of(sitting: Sitting, progress: Progress, links: dict[int, str]) -> list[ShownChair]:
    results, winner = _results(sitting), sitting.winner
    return [
        ShownChair(
            each, progress.names[each], links[each], results.get(each, ""), each == winner, each in progress.withdrawn
        )
        for each in sitting.players
    ]


def shown_tables(actor: Actor, progress: Progress, paired: PairedRound) -> dict[str, Any]:
    """`tables` and `byes`."""
    tournament, links = progress.tournament, player_links(actor, progress.names)
    here = url_of(actor, tournament, "tournament-round", paired.number)
    form = reverse("record", args=[actor.community.slug])
    is_running = tournament.state == "running"
    has_buttons = tournament.game_id and may_run(actor, tournament) and tournament.state != "upcoming"

    def shown(table: PairedTable) -> dict[str, Any]:
        players = table.sitting.players
        present = [each for each in players if each not in progress.withdrawn]
        is_open = table.is_awaited or not (table.match_id or table.sitting.is_bye)
        row = table._asdict() | {
            "chairs": chairs_of(table.sitting, progress, links),
            "is_mine": actor.player_id in players,
            "title": _("Table %(number)s") % {"number": table.number},
            "has_buttons": is_open and has_buttons and len(players) == 2,
            "left_alone": progress.names[present[0]] if len(present) == 1 else None,
            "left_alone_id": present[0] if len(present) == 1 else None,
        }
        if is_open and is_running and (actor.can(Action.SCORE) or (actor.can(Action.RECORD) and row["is_mine"])):
            seats = [(each, "") for each in (present if len(present) > 1 else players)]
            query = record_query(
                tournament.game_id, seats, tournament=tournament.pk, next=f"{here}#table-{table.number}"
            )
            row["record_url"] = f"{form}?{query}"
        return row

    return {
        "tables": [shown(table) for table in paired.tables if table.number],
        "byes": [links[table.sitting.players[0]] for table in paired.tables if not table.number],
    }


def own_first(tables: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return sorted(tables, key=lambda table: not table["is_mine"])


def record_query(game_id: int | None, seats: Iterable[tuple[int, str]], **more: Any) -> str:
    """What fills in the record form, from each seat's player and team."""
    players, teams = zip(*seats, strict=True)
    return urlencode(
        {"game": game_id or (), "player": players, "team": teams if any(teams) else (), **more}, doseq=True
    )


def _results(sitting: Sitting) -> dict[int, str]:
    """A duel shows its points, and a larger table its places."""
    ranks = sitting.ranks or {}
    if len(sitting.players) > 2:
        return {player_id: f"#{rank}" for player_id, rank in ranks.items()}
    return {player_id: ("1" if rank == 1 else "0") if sitting.winner else "½" for player_id, rank in ranks.items()}
