"""Arrivals, dropouts and seeds. None of them touches a round that is already paired."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from arenas.limits import check_entrant_count
from arenas.models import Entrant, Tournament
from arenas.models.rounds import Chair
from arenas.tournaments.access import running
from communities import audit
from communities.permissions import Actor
from communities.players import create_player, player_named


def enter_players(actor: Actor, tournament: Tournament, player_ids: Sequence[int], names: Sequence[str] = ()) -> None:
    """Newcomers are seeded last, and whoever had withdrawn is back in. An unknown name makes a new player."""
    with running(actor, tournament) as tournament:
        check_entrant_count(max(len(player_ids), len(names)))
        if actor.community.players.filter(id__in=player_ids).count() < len(set(player_ids)):
            raise ValidationError({"players": _("There is no such player in this community.")})
        named = [(player_named(actor.community, name) or create_player(actor, name)).pk for name in names]
        wanted = list(dict.fromkeys([*player_ids, *named]))
        entered = {entrant.player_id: entrant for entrant in tournament.entrants.all()}
        new = [player_id for player_id in wanted if player_id not in entered]
        back = [player_id for player_id in wanted if player_id in entered and entered[player_id].withdrawn]
        check_entrant_count(len(entered) + len(new))
        if new and tournament.is_knockout and tournament.rounds.exists():
            message = _("The bracket is drawn. To add someone, take back its first round.")
            raise ValidationError({"players": message})
        last = max((entrant.seed for entrant in entered.values()), default=0)
        Entrant.objects.bulk_create(
            Entrant(tournament=tournament, player_id=player_id, seed=seed)
            for seed, player_id in enumerate(new, last + 1)
        )
        tournament.entrants.filter(player__in=back).update(withdrawn=False)
        if new or back:
            audit.log(actor, tournament, "entered", after={"players": new + back})


def withdraw_player(actor: Actor, tournament: Tournament, player_id: int) -> None:
    """Someone who has been in a round keeps their results. Anyone else is taken off the list."""
    with running(actor, tournament) as tournament:
        entrant = tournament.entrants.filter(player=player_id, withdrawn=False).first()
        if entrant is None:
            return
        if Chair.objects.filter(player=player_id, table__round__tournament=tournament).exists():
            tournament.entrants.filter(pk=entrant.pk).update(withdrawn=True)
            audit.log(actor, tournament, "withdrew", after={"players": [player_id]})
        else:
            entrant.delete()
            audit.log(actor, tournament, "removed", after={"players": [player_id]})


def seed_players(actor: Actor, tournament: Tournament, player_ids: Sequence[int]) -> None:
    """Seed by hand, favourite first, in place of seeding by rating. Entrants left out follow in their present order."""
    with running(actor, tournament) as tournament:
        if tournament.rounds.exists():
            raise ValidationError({"players": _("This cannot change once a round is paired.")})
        store_seeds(tournament, player_ids)
        Tournament.objects.filter(pk=tournament.pk).update(seed_by_rating=False)
        audit.log(actor, tournament, "seeded", after={"players": list(player_ids)})


def store_seeds(tournament: Tournament, player_ids: Sequence[int]) -> None:
    entrants = {entrant.player_id: entrant for entrant in tournament.entrants.all()}
    if not entrants.keys() >= set(player_ids):
        raise ValidationError({"players": _("Only entrants can be seeded.")})
    for seed, player_id in enumerate(dict.fromkeys([*player_ids, *entrants]), 1):
        entrants[player_id].seed = seed
    Entrant.objects.bulk_update(entrants.values(), ["seed"])
