"""Taking a whole import out again."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Exists, Min, OuterRef, QuerySet
from django.db.models.expressions import RawSQL
from django.utils.translation import gettext as _

from arenas.importing.storing import rewrite_match
from arenas.models import Adjustment, Arena, GameAlias, Match
from arenas.models.imports import Fingerprint, Import
from arenas.rulebooks import Rulebook, store_rulebook
from arenas.signals import history_changed
from arenas.undo import as_it_stands
from communities import audit
from communities.database import id_list
from communities.models import Community, PlayerAlias
from communities.permissions import Action, Actor
from communities.relations import delete_with_dependants, keys_to
from communities.writing import writing


def undo_import(actor: Actor, batch: Import) -> Import:
    """Its matches go, corrected ones too, and those it updated go back. Players and games go unless in use."""
    actor.require(Action.ADMINISTER)
    community = actor.community
    with writing(community.pk):
        batch = community.imports.get(pk=batch.pk)
        if batch.state != Import.State.DONE:
            raise ValidationError(_("Only a finished import can be undone, and only once."))
        moments = [*_revert_updates(batch), *_delete_matches(batch)]
        batch.fingerprints.all().delete()
        _delete_rules(batch, actor)
        _delete_unused(batch)
        if moments:
            history_changed.send(Import, community_id=community.pk, since=min(moments))
        batch.state = Import.State.UNDONE
        batch.options, batch.details = {}, {}
        batch.save()
        audit.log(actor, batch, "undone")
    return batch


def _revert_updates(batch: Import) -> list[datetime]:
    moments = []
    prints = Fingerprint.objects.filter(version__isnull=False)
    for update in batch.fingerprints.filter(replaced__isnull=False, corrected=False):
        if later := prints.filter(match=update.match_id, id__gt=update.pk).order_by("id").first():
            later.replaced = update.replaced
            later.save()
        elif match := Match.objects.filter(pk=update.match_id or 0).first():
            before = as_it_stands(batch.community, update.replaced or {})
            rewrite_match(match, before)
            moments += [match.played_at, before.played_at]
    return moments


def _delete_matches(batch: Import) -> list[datetime]:
    if "matches" not in batch.created:
        return []
    # The import held the lock, so the community has no other match in this range.
    ids = batch.created["matches"]
    matches = Match.objects.filter(community=batch.community_id, id__range=ids)
    first = matches.aggregate(first=Min("played_at"))["first"]
    for key in keys_to(Match):
        if key.remote_field.on_delete is models.SET_NULL:
            key.model._base_manager.filter(**{f"{key.name}__in": matches}).update(**{key.name: None})
    delete_with_dependants(matches)
    Fingerprint.objects.filter(batch__community=batch.community_id, match__id__range=ids).delete()
    return [first] if first else []


def _delete_rules(batch: Import, actor: Actor) -> None:
    """What only an archive brings."""
    community = batch.community
    _created(batch, "adjustments", Adjustment.objects.filter(arena__community=community)).delete()
    _created(batch, "arenas", community.arenas.filter(game=None)).delete()
    if "main_rules" in batch.created:
        main = community.arenas.get(kind=Arena.Kind.MAIN)
        store_rulebook(main, Rulebook.from_json(batch.created["main_rules"]), actor.user_id)


def _delete_unused(batch: Import) -> None:
    community: Community = batch.community
    # An anonymised player stays, or the same file would bring the name back.
    aliases = community.player_aliases.exclude(kind=PlayerAlias.Kind.DIGEST)
    players = community.players.filter(user=None, anonymised=False)
    games = community.games.filter(arena__adjustments=None)
    _created(batch, "player_aliases", aliases).delete()
    _created(batch, "game_aliases", community.game_aliases.all()).delete()
    delete_with_dependants(_unused(_created(batch, "players", players), PlayerAlias))
    _unused(_created(batch, "games", games), GameAlias, Arena).delete()


def _created(batch: Import, kind: str, rows: QuerySet) -> QuerySet:
    return rows.filter(id__in=RawSQL(id_list(batch.created.get(kind, ()))[1:-1], ()))


def _unused(rows: QuerySet, *its_own: type[models.Model]) -> QuerySet:
    for key in keys_to(rows.model):
        if key.model not in its_own:
            rows = rows.exclude(Exists(key.model._base_manager.filter(**{key.name: OuterRef("pk")})))
    return rows
