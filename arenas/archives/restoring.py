"""Bringing all of an archive into a community that has no history yet."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, transaction
from django.db.models import Max, Model
from django.utils.translation import gettext as _

from arenas.archives.checks import Row
from arenas.archives.reading import Archive
from arenas.archives.sections import SECTIONS, Section
from arenas.importing.storing import MATCH_COLUMNS, insert_matches, stored_times
from arenas.models import Adjustment, Arena, Match, Result
from arenas.models.imports import Fingerprint, Import
from arenas.models.rounds import Table
from arenas.readers.records import UnreadableError
from arenas.rulebooks import rulebook_of
from arenas.signals import history_changed
from communities.database import insert_rows
from communities.founding import update_community
from communities.models import Community, Player, PlayerAlias
from communities.permissions import Actor
from communities.players import update_player
from communities.rekeying import set_name_keys

Ids = dict[Any, dict[int | None, int | None]]  # by model: from the archive's id to the new one
UNDONE_BY_ID = ("players", "player_aliases", "games", "game_aliases", "arenas", "adjustments")


def is_blank(community: Community) -> bool:
    """Players may be there already: its founder is often one. Every match has a game, and every game an arena."""
    return not community.pk or (
        community.arenas.count() == 1 and not Adjustment.objects.filter(arena__community=community).exists()
    )


def changed_settings(archive: Archive, community: Community, *, keep_timezone: bool) -> list[str]:
    """In sentences, what restoring would change beside adding rows."""
    sentences = {
        "name": _("The community's name changes from “%(before)s” to “%(after)s”."),
        "description": _("The description becomes “%(after)s”."),
        "timezone": _("The time zone changes from %(before)s to %(after)s."),
    }
    changes = [
        sentences[name] % {"before": getattr(community, name), "after": value}
        for name, value in _new_settings(archive, community, keep_timezone).items()
    ]
    if community.pk and archive.main_rulebook() != rulebook_of(community.arenas.get(kind=Arena.Kind.MAIN)):
        changes.append(_("The archive's rules replace those of the main arena."))
    return changes


def _new_settings(archive: Archive, community: Community, keep_timezone: bool) -> dict[str, str]:
    """A name or description that someone has chosen stays."""
    is_open = {
        "name": community.name == community.slug,
        "description": not community.description,
        "timezone": not keep_timezone,
    }
    return {
        name: value for name, value in archive.community.items() if is_open[name] and value != getattr(community, name)
    }


def restore(archive: Archive, batch: Import, *, keep_timezone: bool) -> None:
    """Call it inside a write. Uses up the archive's rows."""
    community = Community.objects.get(pk=batch.community_id)
    main = community.arenas.get()
    batch.created["main_rules"] = rulebook_of(main).as_json()
    last_entry = community.audit_entries.aggregate(id=Max("id"))["id"] or 0
    former_names = [row for row in archive.rows["player_aliases"] if row["kind"] == PlayerAlias.Kind.NAME]
    set_name_keys(archive.rows["players"], former_names, "key")
    set_name_keys(archive.rows["games"], archive.rows["game_aliases"])
    ids: Ids = {}
    try:
        with transaction.atomic():
            main.versions.all().delete()
            for section in SECTIONS:
                _restore_section(section, archive.rows.pop(section.name), batch, ids)
    except (IntegrityError, DataError, ValidationError):
        raise UnreadableError(_("The archive contradicts itself, or the players who are already here.")) from None
    update_community(_actor(batch), **_new_settings(archive, community, keep_timezone))
    # The log has what was overwritten, for undoing, and anonymising looks after the names in it.
    batch.created["changes"] = list(community.audit_entries.filter(id__gt=last_entry).values_list("id", flat=True))
    for arena in community.arenas.all():
        arena.save()  # Its post-save has it rated.
    history_changed.send(Import, community_id=community.pk, since=None)


def _restore_section(section: Section, rows: list[Row], batch: Import, ids: Ids) -> None:
    model = section.model
    old_ids = [row.pop("id", None) for row in rows]
    for field in section.fields:
        if field.is_relation:
            new_id = ids[field.related_model]
            for row in rows:
                row[field.attname] = new_id[row.pop(field.name)]
    if model in (Result, Fingerprint):
        shared = {"batch_id": batch.pk} if model is Fingerprint else {}
        columns = [field.attname for field in section.fields]
        insert_rows(model, [*columns, *shared], [(*map(row.get, columns), *shared.values()) for row in rows])
        return
    new_ids = _insert_matches(rows, batch) if model is Match else _create(section, rows, batch)
    ids[model] = dict(zip(old_ids, new_ids, strict=True)) | {None: None}


def _insert_matches(rows: list[Row], batch: Import) -> list[int]:
    time = stored_times()
    for row in rows:
        row.update(
            community_id=batch.community_id, played_at=time[row["played_at"]], recorded_at=time[row["recorded_at"]]
        )
    new_ids = insert_matches(batch.community, (tuple(map(row.get, MATCH_COLUMNS)) for row in rows))
    if new_ids:
        batch.created["matches"] = [new_ids[0], new_ids[-1]]
    return new_ids


def _create(section: Section, rows: list[Row], batch: Import) -> list[int]:
    model, community = section.model, batch.community
    instances: list[Any] = [model(**row) for row in rows]
    present: dict[Any, int] = {}
    if model is Player:
        present = dict(community.players.values_list("name_key", "id"))
    elif model is Arena:
        present = dict(community.arenas.values_list("kind", "id"))
    elif model is PlayerAlias:
        present = {(each.kind, each.key): each.pk for each in community.player_aliases.all()}
    for each in instances:
        _complete(each, community)
        each.pk = present.pop(_identity(each), None)
    new = [each for each in instances if each.pk is None]
    for each in instances:
        if each.pk and model is Player:
            update_player(
                _actor(batch), each, name=each.name, external_id=each.external_id or None, retired=each.retired
            )
        elif each.pk and model is Arena:
            each.save(update_fields=[field.name for field in section.fields if not field.primary_key])
    model._base_manager.bulk_create(new, batch_size=2000)
    if section.name in UNDONE_BY_ID:
        batch.created[section.name] = [each.pk for each in new]
    return [each.pk for each in instances]


def _identity(instance: Model) -> Any:
    """What tells that a blank community has this row already."""
    if isinstance(instance, PlayerAlias):
        return instance.kind, instance.key
    return instance.kind if isinstance(instance, Arena) else getattr(instance, "name_key", "")


def _actor(batch: Import) -> Actor:
    return Actor.operator(batch.community, batch.user_id)


def _complete(instance: Model, community: Community) -> None:
    """What the archive leaves out."""
    if hasattr(instance, "community_id"):
        instance.community_id = community.pk
    if isinstance(instance, Table):
        instance.last_match_id = instance.match_id
