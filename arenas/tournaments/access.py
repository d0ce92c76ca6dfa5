from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from arenas.models import Tournament
from arenas.tournaments.linking import relink_later
from communities.models import Community
from communities.permissions import Action, Actor
from communities.writing import writing


def tournaments_of(community: Community) -> QuerySet[Tournament]:
    return Tournament.objects.filter(community=community).select_related("arena", "game")


def tournament_at(community: Community, slug: str) -> Tournament:
    return tournaments_of(community).get(arena__slug=slug)


def may_run(actor: Actor, tournament: Tournament) -> bool:
    """Scorers look after entrants and rounds, but only admins once the tournament is finished."""
    return actor.can(Action.ADMINISTER if tournament.arena.is_finished else Action.SCORE)


@contextmanager
def running(actor: Actor, tournament: Tournament) -> Iterator[Tournament]:
    """Take the lock, and give the tournament as it stands now, if the actor may run it."""
    actor.require(Action.SCORE)
    with writing(actor.community.pk):
        current = tournaments_of(actor.community).get(pk=tournament.pk)
        if not may_run(actor, current):
            raise PermissionDenied(_("%(name)s is finished: only admins can change it.") % {"name": current})
        yield current
        relink_later(actor.community.pk, current.pk)
