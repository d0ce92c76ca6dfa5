"""What the audit log shows to have been revoked before revocations were noted."""

import uuid

from django.db import migrations
from django.db.models import Q


def kind_of(entry):
    before, after = entry.before or {}, entry.after or {}
    match entry.subject, entry.verb:
        case "player", "anonymised":
            return "name"
        case "membership", "changed":
            return "role" if after["role"] < before["role"] else None
        case "community", "changed":
            return "publicity" if after.get("is_public") is False else None
    return entry.subject


def note_revocations(apps, schema_editor):
    Revocation = apps.get_model("config", "Revocation")
    entries = apps.get_model("communities", "AuditEntry").objects.filter(
        Q(subject__in=["token", "sharelink", "invitation"], verb="revoked")
        | Q(subject="membership", verb__in=["removed", "left", "changed"])
        | Q(subject="community", verb="changed")
        | Q(subject="player", verb="anonymised")
    )
    Revocation.objects.bulk_create(
        Revocation(
            # The same in a site and in its backups, which are each upgraded by themselves.
            id=uuid.uuid5(uuid.NAMESPACE_OID, f"{entry.pk} {entry.at.timestamp()}"),
            kind=kind,
            subject_id=entry.subject_id,
            owner_created_at=entry.community.created_at,
        )
        for entry in entries.select_related("community")
        if (kind := kind_of(entry))
    )


class Migration(migrations.Migration):
    dependencies = [("config", "0002_submissions_links_revocations"), ("communities", "0001_initial")]

    operations = [migrations.RunPython(note_revocations, migrations.RunPython.noop)]
