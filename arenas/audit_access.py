"""Who reads which part of the audit log, on the site and through the API."""

from django.db.models import F, QuerySet

from communities.models import AuditEntry
from communities.permissions import Action, Actor

OWN_MATCHES_SHOWN = 200


def visible_entries(actor: Actor, match_id: int | None = None) -> QuerySet[AuditEntry]:
    """Scorers and admins read all. A member reads about the latest matches they recorded, or any one by its id."""
    actor.require(Action.RECORD)
    # Adding 0 keeps the planner on the indexes by subject and by user; SQLite would walk the community's whole log.
    entries = AuditEntry.objects.alias(owner=F("community") + 0).filter(owner=actor.community.pk, subject="match")
    if match_id:
        return entries.filter(subject_id=match_id)
    if actor.can(Action.SCORE):
        return actor.community.audit_entries.all()
    own = entries.filter(user=actor.user_id, verb="created").order_by("-id")
    return entries.filter(subject_id__in=list(own.values_list("subject_id", flat=True)[:OWN_MATCHES_SHOWN]))
