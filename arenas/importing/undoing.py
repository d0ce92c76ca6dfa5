"""Taking an import out again, but for what people have done with it since."""

from contextlib import suppress
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Exists, Min, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from arenas.drafts import MatchDraft
from arenas.importing.later_work import LaterWork, among
from arenas.importing.storing import rewrite_matches
from arenas.models import Arena, GameAlias, Match
from arenas.models.imports import Fingerprint, Import
from arenas.rulebooks import Rulebook, store_rulebook
from arenas.signals import history_changed
from arenas.undo import after_merges
from communities import audit
from communities.founding import update_community
from communities.models import PlayerAlias
from communities.permissions import Action, Actor
from communities.players import update_player
from communities.relations import delete_with_dependants, keys_to
from communities.writing import writing


def undo_import(actor: Actor, batch: Import) -> Import:
    """What it brought goes, and what it changed goes back. `LaterWork`, and whatever is in use, stays."""
    actor.require(Action.ADMINISTER)
    community = actor.community
    with writing(community.pk):
        batch = community.imports.get(pk=batch.pk)
        if batch.state != Import.State.DONE:
            raise ValidationError(_("Only a finished import can be undone, and only once."))
        later = LaterWork(batch)
        arenas = later.own_arenas.exclude(id__in=among(each.pk for each in later.arenas))
        moments = [*_revert_updates(later), *_delete_matches(later)]
        # A match that stays is still known, should its file come again.
        batch.fingerprints.exclude(match__id__in=among(later.kept_match_ids | later.corrected_ids)).delete()
        batch.fingerprints.update(replaced=None)
        later.own_adjustments.delete()
        arenas.delete()
        _delete_unused_players(later)
        _delete_unused_games(later)
        _put_settings_back(actor, later)
        if moments:
            history_changed.send(Import, community_id=community.pk, since=min(moments))
        batch.state = Import.State.UNDONE
        batch.options, batch.details = {}, {}
        batch.save()
        audit.log(actor, batch, "undone")
    return batch


def _revert_updates(later: LaterWork) -> list[datetime]:
    updates = later.batch.fingerprints.filter(replaced__isnull=False).exclude(match__id__in=among(later.corrected_ids))
    former = dict(updates.order_by("-id").values_list("match", "replaced"))
    handed_on = {match_id: update for match_id, update in later.next_updates.items() if match_id in former}
    for match_id, next_update in handed_on.items():
        next_update.replaced = former.pop(match_id)
    Fingerprint.objects.bulk_update(handed_on.values(), ["replaced"], 500)
    moments = dict(later.community.matches.filter(id__in=among(former)).values_list("id", "played_at"))
    drafts = after_merges(later.community, [MatchDraft.from_json(former[match_id] or {}) for match_id in moments])
    rewrite_matches(dict(zip(moments, drafts, strict=True)))
    return [*moments.values(), *(draft.played_at for draft in drafts)]


def _delete_matches(later: LaterWork) -> list[datetime]:
    updated = later.own_matches.filter(id__in=among(later.next_updates.keys() - later.kept_match_ids))
    _hand_over([later.next_updates[match_id] for match_id in updated.values_list("id", flat=True)])
    matches = later.unwanted_matches
    first = matches.aggregate(first=Min("played_at"))["first"]
    for key in keys_to(Match):
        if key.remote_field.on_delete is models.SET_NULL:
            key.model._base_manager.filter(**{f"{key.name}__in": matches}).update(**{key.name: None})
    Fingerprint.objects.filter(batch__community=later.community, match__in=matches).delete()
    delete_with_dependants(matches)
    return [first] if first else []


def _hand_over(updates: list[Fingerprint]) -> None:
    """A match that a later import has updated becomes that import's own."""
    for heir in Import.objects.filter(id__in={each.batch_id for each in updates}):
        adopted = [each.match_id for each in updates if each.batch_id == heir.pk]
        heir.created["adopted_matches"] = [*heir.created.get("adopted_matches", ()), *adopted]
        heir.save(update_fields=["created"])
    Fingerprint.objects.filter(id__in=among(each.pk for each in updates)).update(replaced=None)


def _delete_unused_players(later: LaterWork) -> None:
    community, own_aliases = later.community, Q(id__in=later.created("player_aliases"))
    # An anonymised player stays, or the same file would bring the name back.
    players = community.players.filter(id__in=later.created("players"), user=None, anonymised=False)
    players = players.exclude(id__in=later.logged("player"))
    players = players.exclude(id__in=community.player_aliases.exclude(own_aliases).values("player"))
    unused = list(_unused(players, PlayerAlias).values_list("id", flat=True))
    delete_with_dependants(community.players.filter(id__in=among(unused)))
    # Whoever came with the import and stays is still who the file's ids say.
    identifies = Q(kind=PlayerAlias.Kind.EXTERNAL_ID, player__in=later.created("players"))
    stays = identifies | Q(kind=PlayerAlias.Kind.DIGEST) | Q(player__in=later.logged("player", "merged"))
    community.player_aliases.filter(own_aliases).exclude(stays).delete()


def _delete_unused_games(later: LaterWork) -> None:
    aliases = later.community.game_aliases
    aliases.filter(id__in=later.created("game_aliases")).exclude(game__in=later.logged("game", "merged")).delete()
    games = later.community.games.filter(id__in=later.created("games"))
    _unused(games.exclude(id__in=among(each.pk for each in later.games)), GameAlias, Arena).delete()


def _put_settings_back(actor: Actor, later: LaterWork) -> None:
    community = later.community
    if later.is_archive and not later.has_main_rules:
        main = community.arenas.get(kind=Arena.Kind.MAIN)
        store_rulebook(main, Rulebook.from_json(later.batch.created["main_rules"]), actor.user_id)
    for (subject, subject_id), values in later.former_values.items():
        if subject == "community":
            update_community(actor, **values)
        elif player := community.players.filter(id=subject_id, anonymised=False).first():
            with suppress(ValidationError):  # Someone else has the outside id by now.
                update_player(actor, player, **values)


def _unused(rows: QuerySet, *its_own: type[models.Model]) -> QuerySet:
    for key in keys_to(rows.model):
        if key.model not in its_own:
            rows = rows.exclude(Exists(key.model._base_manager.filter(**{key.name: OuterRef("pk")})))
    return rows
