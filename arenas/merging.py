"""Making one player, or one game, out of two. The result is as if there had only ever been the one."""

from datetime import datetime
from typing import TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Exists, Min, OuterRef, QuerySet
from django.utils.translation import gettext as _

from arenas.models import Game, GameAlias, Match, Result
from arenas.signals import history_changed
from arenas.tournaments.merging import merge_entrants
from communities import audit
from communities.models import Player, PlayerAlias
from communities.permissions import Action, Actor
from communities.players import add_alias
from communities.relations import repoint
from communities.writing import writing

Mergeable = TypeVar("Mergeable", Player, Game)


def merge_players(actor: Actor, source: Player, target: Player) -> Player:
    """`source` goes, and its name, outside id and id lead to `target`. Matches between the two become self-play."""
    actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        source, target = _current(actor.community.players.all(), source, target)
        _check_same_person(source, target)
        merge_entrants(source.pk, target.pk)
        since = _first_rated_at(source)
        shared_side = target.results.filter(match=OuterRef("match"), team=OuterRef("team"))
        source.results.exclude(team="").filter(Exists(shared_side)).delete()
        repoint(source, target)
        audit.log(actor, target, "merged", before={"id": source.pk, "name": source.name})
        _absorb(source, target)
        if since:
            history_changed.send(Player, community_id=actor.community.pk, since=since)
    return target


def matches_between(one: Player, other: Player) -> int:
    """How many matches have the two on different sides, and so would be unrated after a merge."""
    seats = other.results.filter(match=OuterRef("match"))
    as_team_mates = seats.exclude(team="").filter(team=OuterRef("team"))
    return one.results.filter(Exists(seats), ~Exists(as_team_mates)).values("match").distinct().count()


def merge_games(actor: Actor, source: Game, target: Game) -> Game:
    """`source` goes, with its arena and that arena's rules. Its matches and adjustments pass to `target`."""
    actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        source, target = _current(actor.community.games.all(), source, target)
        check_same_direction(source, target)
        since = source.matches.aggregate(first=Min("played_at"))["first"]
        for adjustment in source.arena.adjustments.all():
            adjustment.arena = target.arena
            adjustment.save()
        source.arena.delete()
        for arena in source.custom_arenas.all():
            arena.games.add(target)
            arena.games.remove(source)
        repoint(source, target)
        _leave_game_alias(source, target)
        audit.log(actor, target, "merged", before={"id": source.pk, "name": source.name})
        source.delete()
        if since:
            history_changed.send(Game, community_id=actor.community.pk, since=since, game_ids=[target.pk])
    return target


def check_same_direction(source: Game, target: Game) -> None:
    if source.low_wins != target.low_wins and Result.objects.filter(match__game=source, score__isnull=False).exists():
        message = _(
            "The lowest score wins in one of these games and the highest in the other, so merging would turn "
            "results round. Correct the one that is wrong first."
        )
        raise ValidationError({"target": message})


def _current(rows: QuerySet[Mergeable], source: Mergeable, target: Mergeable) -> tuple[Mergeable, Mergeable]:
    source, other = rows.get(pk=source.pk), rows.exclude(pk=source.pk).filter(pk=target.pk).first()
    if other is None:
        raise ValidationError({"target": _("Choose another one from this community to merge into.")})
    return source, other


def _check_same_person(source: Player, target: Player) -> None:
    if source.user_id and target.user_id:
        raise ValidationError({"target": _("These players belong to two different accounts. Unlink one first.")})
    if source.anonymised != target.anonymised:
        raise ValidationError({"target": _("An anonymised player can be merged only with another anonymised one.")})


def _first_rated_at(player: Player) -> datetime | None:
    match = Match.objects.filter(results__player=player).aggregate(first=Min("played_at"))
    adjustment = player.adjustments.aggregate(first=Min("at"))
    return min(filter(None, [match["first"], adjustment["first"]]), default=None)


def _absorb(source: Player, target: Player) -> None:
    add_alias(target, PlayerAlias.Kind.MERGED_ID, str(source.pk))
    add_alias(target, PlayerAlias.Kind.NAME, source.name_key, source.name)
    if source.external_id:
        add_alias(target, PlayerAlias.Kind.EXTERNAL_ID, source.external_id)
    target.external_id = target.external_id or source.external_id
    target.user_id = target.user_id or source.user_id
    source.delete()
    target.save()
    if target.user_id:
        target.claims.update(is_rejected=True)
        target.invitations.all().delete()


def _leave_game_alias(source: Game, target: Game) -> None:
    # A game renamed after one that it had absorbed has its own name as an alias, which must keep its `merged_id`.
    for earlier in target.aliases.filter(name_key=source.name_key):
        earlier.name_key = f"{earlier.name_key} #{earlier.merged_id}"
        earlier.save()
    GameAlias.objects.create(
        community=target.community,
        game=target,
        name=source.name,
        name_key=source.name_key,
        merged_id=source.pk,
    )
    target.redirects.create(slug=source.slug)
