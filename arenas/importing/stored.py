"""Reading many stored matches at once."""

from collections import defaultdict
from collections.abc import Iterable

from arenas.drafts import MatchDraft, Seat
from arenas.importing.later_work import among
from arenas.models import Result
from communities.models import Community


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
