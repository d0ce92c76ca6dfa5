from arenas.models import Entrant
from arenas.models.rounds import Chair
from arenas.tournaments.linking import relink_later


def merge_entrants(merged_id: int, survivor_id: int) -> None:
    """Hand one player's entries and chairs to another. Call it inside the write that merges them.

    Where both had entered, the survivor takes the better seed, and stays in if either was in.
    """
    entered = Entrant.objects.filter(player=merged_id).values_list("tournament__community", "tournament")
    for community_id, tournament_id in entered:
        relink_later(community_id, tournament_id)
    kept = {entrant.tournament_id: entrant for entrant in Entrant.objects.filter(player=survivor_id)}
    for entrant in Entrant.objects.filter(player=merged_id, tournament__in=kept):
        twin = kept[entrant.tournament_id]
        twin.seed, twin.withdrawn = min(twin.seed, entrant.seed), twin.withdrawn and entrant.withdrawn
        twin.save()
        entrant.delete()
    Entrant.objects.filter(player=merged_id).update(player=survivor_id)
    Chair.objects.filter(player=merged_id).update(player=survivor_id)
