from arenas.models import Tournament
from arenas.models.rounds import Round
from arenas.tournaments.access import running
from arenas.tournaments.entrants import store_seeds
from arenas.tournaments.rounds import pair_round
from communities.permissions import Actor
from ratings.strengths import Strengths


def seeding(tournament: Tournament) -> list[int]:
    """The entrants, favourite first. Seeds by rating follow the ratings until the first round is paired."""
    player_ids = list(tournament.entrants.values_list("player", flat=True))
    if tournament.has_rounds and tournament.seed_by_rating and not tournament.rounds.exists():
        strengths = Strengths(tournament.community_id, tournament.game_id, player_ids).against_newcomer()
        player_ids.sort(key=lambda player_id: -strengths[player_id])
    return player_ids


def seed_and_pair(
    actor: Actor, tournament: Tournament, number: int | None = None, *, leave_unreported: bool = False
) -> Round:
    """`pair_round`, which knows no ratings, with the seeds settled before the first round."""
    with running(actor, tournament) as tournament:
        if not tournament.rounds.exists():
            store_seeds(tournament, seeding(tournament))
        return pair_round(actor, tournament, number, leave_unreported=leave_unreported)
