"""Who reads which part of the audit log, on the site and through the API."""

from django.db.models import QuerySet

from communities.models import AuditEntry
from communities.permissions import Action, Actor

OWN_MATCHES_SHOWN = 200


def visible_entries(actor: Actor, match_id: int | None = None) -> QuerySet[AuditEntry]:
    """Scorers and admins read all. A member reads about the latest matches they recorded, or any one by its id."""
    actor.require(Action.RECORD)
    entries = actor.community.audit_entries.all()
    if match_id:
        # As a subquery, or SQLite would walk the community's whole log for the sake of its order.
        return entries.filter(id__in=AuditEntry.objects.filter(subject="match", subject_id=match_id).values("id"))
    if actor.can(Action.SCORE):
        return entries
    own = entries.filter(user=actor.user_id, subject="match", verb="created").order_by("-id")
    match_ids = list(own.values_list("subject_id", flat=True)[:OWN_MATCHES_SHOWN])
    # The ids already name the community, and naming it again would draw the planner to the wrong index.
    return AuditEntry.objects.filter(subject="match", subject_id__in=match_ids)
