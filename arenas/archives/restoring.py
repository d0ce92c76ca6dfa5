"""Bringing all of an archive into a community that has no history yet."""

from typing import Any

from django.db import DataError, IntegrityError, transaction
from django.db.models import Model
from django.utils.translation import gettext as _

from arenas.archives.reading import Archive, Row
from arenas.archives.sections import SECTIONS, Section
from arenas.importing.storing import MATCH_COLUMNS, insert_matches, stored_times
from arenas.models import Adjustment, Arena, Match, Result
from arenas.models.imports import Fingerprint, Import
from arenas.models.rounds import Table
from arenas.readers.records import UnreadableError
from arenas.rulebooks import rulebook_of
from arenas.signals import history_changed
from communities.database import insert_rows
from communities.models import Community, Player
from communities.models.base import NamedFact
from communities.names import name_key

Ids = dict[Any, dict[int | None, int | None]]  # by model: from the archive's id to the new one
UNDONE_BY_ID = ("players", "player_aliases", "games", "arenas", "adjustments")


def is_blank(community: Community) -> bool:
    """Players may be there already: its founder is often one. Every match has a game, and every game an arena."""
    return not community.pk or (
        community.arenas.count() == 1 and not Adjustment.objects.filter(arena__community=community).exists()
    )


def restore(archive: Archive, batch: Import, *, keep_timezone: bool) -> None:
    """Call it inside a write. Uses up the archive's rows."""
    community = Community.objects.get(pk=batch.community_id)
    main = community.arenas.get()
    batch.created["main_rules"] = rulebook_of(main).as_json()
    ids: Ids = {}
    try:
        with transaction.atomic():
            main.versions.all().delete()
            for section in SECTIONS:
                _restore_section(section, archive.rows.pop(section.name), batch, ids)
    except (IntegrityError, DataError):
        raise UnreadableError(_("The archive contradicts itself, or the players who are already here.")) from None
    if community.name == community.slug:
        community.name = archive.community["name"]
    community.description = community.description or archive.community["description"]
    community.timezone = community.timezone if keep_timezone else archive.community["timezone"]
    community.save(update_fields=["name", "description", "timezone"])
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
    present: dict[str, int] = {}
    if model is Player:
        present = dict(community.players.values_list("name_key", "id"))
    elif model is Arena:
        present = dict(community.arenas.values_list("kind", "id"))
    for each in instances:
        _complete(each, community)
        each.pk = present.pop(each.kind if model is Arena else getattr(each, "name_key", ""), None)
    new = [each for each in instances if each.pk is None]
    for each in instances:
        if each.pk:
            each.save(update_fields=[field.name for field in section.fields if not field.primary_key])
    model._base_manager.bulk_create(new, batch_size=2000)
    if section.name in UNDONE_BY_ID:
        batch.created[section.name] = [each.pk for each in new]
    return [each.pk for each in instances]


def _complete(instance: Model, community: Community) -> None:
    """What the archive leaves out."""
    if hasattr(instance, "community_id"):
        instance.community_id = community.pk
    if isinstance(instance, NamedFact):
        instance.name_key = name_key(instance.name)
    if isinstance(instance, Table):
        instance.last_match_id = instance.match_id
