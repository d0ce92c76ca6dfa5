"""Reading many stored matches, or former versions of them, at once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from arenas.drafts import MatchDraft, Seat
from arenas.importing.later_work import among
from arenas.models import Result
from arenas.sheets import surviving_game_ids
from communities.models import Community
from communities.players import surviving_player_ids


def stored_drafts(community: Community, ids: Iterable[int | None]) -> dict[int, MatchDraft]:
    """By id, in that order. Those that have been deleted are not among them."""
    wanted, seats = among(ids), defaultdict(list)
    results = Result.objects.filter(match__id__in=wanted).order_by("id")
    for match_id, player_id, team, score, place in results.values_list("match", "player", "team", "score", "place"):
        seats[match_id].append(Seat(player_id, team, score, place))
    columns = "id", "game_id", "played_at", "reference", "forfeit", "friendly", "tournament_id"
    return {
        match_id: MatchDraft(game_id, at, tuple(seats[match_id]), *rest)
        for match_id, game_id, at, *rest in community.matches.filter(id__in=wanted).order_by("id").values_list(*columns)
    }


def after_merges(community: Community, drafts: Sequence[MatchDraft]) -> list[MatchDraft]:
    """With the players and games that theirs have been merged into since."""
    players = surviving_player_ids(community, {seat[0] for draft in drafts for seat in draft.seats if seat[0]})
    games = surviving_game_ids(community, {draft.game_id for draft in drafts})
    return [
        replace(
            draft,
            game_id=games.get(draft.game_id, draft.game_id),
            seats=[seat._replace(player_id=players.get(seat.player_id or 0, seat.player_id)) for seat in draft.seats],
        )
        for draft in drafts
    ]
