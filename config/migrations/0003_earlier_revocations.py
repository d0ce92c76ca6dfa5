"""What was revoked before revocations were noted.

A site and its backups are each upgraded by themselves, so a note's id depends only on what it notes.
"""

import uuid

from django.db import migrations
from django.db.models import Q

LAST_ID = {
    "sqlite": "SELECT MAX(seq) FROM sqlite_sequence WHERE name = %s",
    "postgresql": "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))",
}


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


def in_communities(apps):
    entries = apps.get_model("communities", "AuditEntry").objects.filter(
        Q(subject__in=["token", "sharelink", "invitation"], verb="revoked")
        | Q(subject="membership", verb__in=["removed", "left", "changed"])
        | Q(subject="community", verb="changed")
        | Q(subject="player", verb="anonymised")
    )
    for entry in entries.select_related("community"):
        if kind := kind_of(entry):
            yield f"{entry.pk} {entry.at.timestamp()}", kind, entry.subject_id, entry.community.created_at


def in_accounts(apps, connection):
    """No log has these. A backup with other credentials gets another note, and a deleted row leaves its id unused."""
    User, Token = (apps.get_model("communities", name) for name in ("User", "Token"))
    for user in User.objects.all():
        credentials = user.password, user.email, user.is_active, user.is_staff, user.is_superuser
        yield f"{user.pk} {credentials}", "credentials", user.pk, user.date_joined
    if oldest := User.objects.order_by("pk").first():
        for model in User, Token:
            kind = model._meta.model_name
            with connection.cursor() as cursor:
                cursor.execute(LAST_ID[connection.vendor], [model._meta.db_table])
                last_id = cursor.fetchone()[0] or 0
            for gone in set(range(1, last_id + 1)).difference(model.objects.values_list("pk", flat=True)):
                yield f"{kind} {gone} {oldest.date_joined.timestamp()}", kind, gone, oldest.date_joined


def note_revocations(apps, schema_editor):
    Revocation = apps.get_model("config", "Revocation")
    Revocation.objects.bulk_create(
        Revocation(id=uuid.uuid5(uuid.NAMESPACE_OID, key), kind=kind, subject_id=subject_id, owner_created_at=moment)
        for key, kind, subject_id, moment in (*in_communities(apps), *in_accounts(apps, schema_editor.connection))
    )


class Migration(migrations.Migration):
    dependencies = [("config", "0002_submissions_links_revocations"), ("communities", "0001_initial")]

    operations = [migrations.RunPython(note_revocations, migrations.RunPython.noop)]
