"""Who changed what, and taking it back."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arenas.audit_access import visible_entries
from arenas.undo import UNDOABLE, undo
from communities.api.fields import Id, Moment, timestamp
from communities.api.paging import PageQuery, page_of, paged_audit_entries
from communities.api.schema import operation
from communities.api.views import CommunityView
from communities.models import AuditEntry
from communities.permissions import Action
from ratings.api.settling import done, unanswered


class AuditEntrySerializer(serializers.Serializer):
    id = Id()
    at = Moment()
    username = serializers.CharField(allow_null=True)
    bot = serializers.CharField(allow_null=True, help_text="The token's name, when no person acted.")
    subject = serializers.CharField(help_text="match, player, arena …")
    subject_id = Id(allow_null=True)
    verb = serializers.CharField(help_text="created, changed, deleted …")
    before = serializers.JSONField(allow_null=True, help_text="As logged. A seat is [player, team, score, place].")
    after = serializers.JSONField(allow_null=True)
    undoable = serializers.BooleanField(help_text="Whether it is of a kind that can be undone.")


class AuditQuery(PageQuery):
    subject = serializers.CharField(required=False)
    subject_id = Id(required=False)


class AuditLog(CommunityView):
    needs = {"GET": Action.RECORD}

    @operation("list_audit_entries", page_of(AuditEntrySerializer), query=AuditQuery)
    def get(self, request: Request) -> Response:
        """Newest first. A member reads about the matches that they recorded, or about one that they name."""
        query = self.query(AuditQuery)
        match_id = query.get("subject_id") if query.get("subject") == "match" else None
        entries = visible_entries(self.actor, match_id).select_related("user")
        entries = entries.filter(**{name: query[name] for name in ("subject", "subject_id") if name in query})
        return Response(paged_audit_entries(request, entries, _describe))


class Undo(CommunityView):
    needs = {"POST": Action.RECORD}

    @unanswered("undo_audit_entry")
    def post(self, request: Request, id: int) -> Response:
        """Take back what was done to a match or an adjustment, unless it has changed since."""
        entry = self.community.audit_entries.get(pk=id)
        return done(self, lambda: undo(self.actor, entry))


def _describe(entry: AuditEntry) -> dict[str, Any]:
    return {
        "id": entry.pk,
        "at": timestamp(entry.at),
        "username": entry.user and entry.user.username,
        "bot": entry.bot or None,
        "subject": entry.subject,
        "subject_id": entry.subject_id,
        "verb": entry.verb,
        "before": entry.before,
        "after": entry.after,
        "undoable": entry.verb in UNDOABLE.get(entry.subject, ()),
    }
