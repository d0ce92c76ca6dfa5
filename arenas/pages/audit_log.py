"""The audit log, and its undo buttons."""

from collections.abc import Sequence

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from arenas.audit_access import visible_entries
from arenas.matches import OWN_MATCH_EDITABLE_FOR
from arenas.models import Adjustment, Match
from arenas.pages.audit_stories import Narrator, Story
from arenas.sheets import as_id
from arenas.undo import UNDOABLE, deleted_match, undo
from communities.models import AuditEntry
from communities.pages.access import community_page, page
from communities.permissions import Action, Actor

PAGE_SIZE = 40
TOPICS = {
    "matches": (gettext_lazy("Matches"), ["match", "import"]),
    "adjustments": (gettext_lazy("Adjustments"), ["adjustment"]),
    "names": (gettext_lazy("Players and games"), ["player", "game"]),
    "arenas": (gettext_lazy("Arenas"), ["arena", "tournament"]),
    "access": (gettext_lazy("Access"), ["community", "membership", "invitation", "sharelink", "token"]),
}


@community_page(Action.RECORD)
def log(request: HttpRequest, actor: Actor) -> HttpResponse:
    match_id, topic = as_id(request.GET.get("match", "")), request.GET.get("topic", "")
    entries = visible_entries(actor, match_id)
    if topic in TOPICS:
        subjects = TOPICS[topic][1]
        entries = entries.filter(subject__in=subjects)
        if "match" not in subjects:
            entries = entries.exclude(subject="match")  # repeats an index's condition, so that the index is used
    if before := as_id(request.GET.get("before", "")):
        entries = entries.filter(id__lt=before)
    found = list(entries.order_by("-id")[: PAGE_SIZE + 1])
    return page(
        request,
        actor,
        "recording/audit.html",
        stories=_stories(actor, found[:PAGE_SIZE]),
        older=found[PAGE_SIZE:] and found[PAGE_SIZE - 1].pk,
        before=before,
        query=_filters(request),
        match_id=match_id,
        topic=topic if topic in TOPICS else "",
        topics={name: title for name, (title, _subjects) in TOPICS.items()},
    )


@community_page(Action.RECORD)
def undo_entry(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    entry = get_object_or_404(actor.community.audit_entries, pk=pk)
    if request.method == "POST":
        try:
            undo(actor, entry)
            messages.success(request, _("Undone. The ratings follow."))
        except ValidationError as error:
            messages.error(request, _("This cannot be undone. %(reason)s") % {"reason": " ".join(error.messages)})
        except PermissionDenied as denial:
            messages.error(request, str(denial))
    return redirect(reverse("audit", args=[actor.community.slug]) + _filters(request))


def _filters(request: HttpRequest) -> str:
    query = urlencode({name: request.GET[name] for name in ("match", "topic") if name in request.GET})
    return query and f"?{query}"


def _stories(actor: Actor, entries: Sequence[AuditEntry]) -> list[Story]:
    narrator = Narrator(actor.community, entries)
    ids = {entry.subject_id for entry in entries if entry.subject in UNDOABLE}
    matches = Match.objects.in_bulk([entry.subject_id for entry in entries if entry.subject == "match"])
    adjustments = set(Adjustment.objects.filter(id__in=ids).values_list("id", flat=True))
    about = AuditEntry.objects.filter(subject__in=UNDOABLE, subject_id__in=ids).values("subject", "subject_id")
    newest = AuditEntry.objects.filter(id__in=about.annotate(last=Max("id")).values("last"))
    latest = {(entry.subject, entry.subject_id): entry for entry in newest}
    stories = [narrator.tell(entry) for entry in entries]
    for story in stories:
        entry = story.entry
        match = matches.get(entry.subject_id) if entry.subject == "match" else None
        story.url = _url(actor, entry, match, narrator)
        if entry.verb in UNDOABLE.get(entry.subject, ()):
            exists = bool(match) if entry.subject == "match" else entry.subject_id in adjustments
            last = latest[entry.subject, entry.subject_id]
            stands = entry == last if entry.verb == "deleted" else exists and entry.after == last.after
            if stands and _is_worth_offering(actor, entry, match):
                story.undo_url = reverse("audit-undo", args=[actor.community.slug, entry.pk])
    return stories


def _is_worth_offering(actor: Actor, entry: AuditEntry, match: Match | None) -> bool:
    """A guess that costs no query. `undo` decides."""
    if entry.subject == "adjustment":
        return actor.can(Action.ADMINISTER)
    match = match or deleted_match(entry)
    is_recent = timezone.now() - match.recorded_at <= OWN_MATCH_EDITABLE_FOR
    return actor.can(Action.SCORE) or (match.recorded_by_id == actor.user_id and is_recent)


def _url(actor: Actor, entry: AuditEntry, match: Match | None, narrator: Narrator) -> str:
    slug, pk = actor.community.slug, entry.subject_id
    if match:
        return reverse("match", args=[slug, pk])
    if entry.subject == "player" and pk in narrator.players:
        return reverse("player", args=[slug, pk])
    if entry.subject == "arena" and pk in narrator.arenas:
        return reverse("arena", args=[slug, narrator.arenas[pk].slug])
    if entry.subject == "tournament" and pk in narrator.tournaments:
        return reverse("tournament", args=[slug, narrator.tournaments[pk].arena.slug])
    if entry.subject == "import" and actor.can(Action.ADMINISTER):
        return reverse("import-detail", args=[slug, pk])
    return ""
