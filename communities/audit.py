from typing import Any

from django.db.models import Model

from communities.models import AuditEntry
from communities.permissions import Actor


def log(actor: Actor, subject: Model, verb: str, *, before: Any = None, after: Any = None) -> AuditEntry:
    """Note a change. Call it inside the write, and for a deletion while `subject` still has its id."""
    return AuditEntry.objects.create(
        community=actor.community,
        user_id=actor.user_id,
        bot=actor.bot,
        subject=subject._meta.model_name or "",
        subject_id=subject.pk,
        verb=verb,
        before=before,
        after=after,
    )
