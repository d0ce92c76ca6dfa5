"""Taking back what an audit entry says was done to a match or an adjustment."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.translation import gettext as _

from arenas.adjustments import add_adjustment, delete_adjustment
from arenas.drafts import MatchDraft, Seat
from arenas.matches import delete_match, record_match, require_may_change, update_match
from arenas.models import Adjustment, Match, Tournament
from arenas.sheets import surviving_game_ids
from communities.models import AuditEntry, Community, User
from communities.permissions import Action, Actor
from communities.players import surviving_player_ids
from communities.writing import writing

UNDOABLE = {
    "match": ("created", "restored", "changed", "deleted"),
    "adjustment": ("created", "restored", "deleted"),
}


def undo(actor: Actor, entry: AuditEntry) -> None:
    """Do the opposite, which is logged in its turn. Whoever may change the subject may undo.

    Raises a `ValidationError` keyed `undo` if the subject is no longer as the entry left it.
    """
    actor.require(Action.RECORD)
    with writing(actor.community.pk):
        if entry.community_id != actor.community.pk or entry.verb not in UNDOABLE.get(entry.subject, ()):
            raise _refusal(_("Only changes to matches and adjustments can be undone."))
        if entry.subject == "match":
            _undo_match(actor, entry)
        else:
            _undo_adjustment(actor, entry)


def as_it_stands(community: Community, stored: Mapping[str, Any]) -> MatchDraft:
    """A logged match, with what merges and a deleted tournament would have done to it since."""
    (draft,) = after_merges(community, [MatchDraft.from_json(stored)])
    has_tournament = draft.tournament_id and Tournament.objects.filter(id=draft.tournament_id).exists()
    return draft if has_tournament else replace(draft, tournament_id=None)


def after_merges(community: Community, drafts: Sequence[MatchDraft]) -> list[MatchDraft]:
    """With the players and games that theirs have been merged into since."""
    players = surviving_player_ids(community, {seat[0] for draft in drafts for seat in draft.seats if seat[0]})
    games = surviving_game_ids(community, {draft.game_id for draft in drafts})

    def reseated(seat: Seat) -> Seat:
        return seat._replace(player_id=players.get(seat.player_id or 0, seat.player_id))

    return [
        replace(draft, game_id=games.get(draft.game_id, draft.game_id), seats=tuple(map(reseated, draft.seats)))
        for draft in drafts
    ]


def deleted_match(entry: AuditEntry) -> Match:
    """Enough of the match that an entry deleted to ask who may change it. Unsaved."""
    return Match(
        id=entry.subject_id,
        recorded_by_id=entry.after["recorded_by_id"],
        recorded_at=datetime.fromisoformat(entry.after["recorded_at"]),
        **MatchDraft.from_json(entry.before).match_fields(),
    )


def _undo_match(actor: Actor, entry: AuditEntry) -> None:
    if entry.verb == "deleted":
        _restore_match(actor, entry)
        return
    match = Match.objects.filter(community=actor.community, pk=entry.subject_id or 0).first()
    if match is None:
        raise _refusal(_("This match has been deleted since."))
    require_may_change(actor, match)
    if _comparable(MatchDraft.of(match)) != _comparable(as_it_stands(actor.community, entry.after)):
        raise _refusal(_("This match has been changed since. Undo the later change first, or correct the match."))
    if entry.verb == "changed":
        update_match(actor, match, as_it_stands(actor.community, entry.before))
    else:
        delete_match(actor, match)


def _restore_match(actor: Actor, entry: AuditEntry) -> None:
    gone = deleted_match(entry)
    require_may_change(actor, gone)
    if _later_entries_exist(entry):
        raise _refusal(_("This match has been restored since."))
    draft = as_it_stands(actor.community, entry.before)
    record_match(actor, draft, id=gone.pk, recorded_by_id=_if_user(gone.recorded_by_id), recorded_at=gone.recorded_at)


def _undo_adjustment(actor: Actor, entry: AuditEntry) -> None:
    actor.require(Action.ADMINISTER)
    if entry.verb == "deleted":
        _restore_adjustment(actor, entry)
        return
    adjustment = Adjustment.objects.filter(arena__community=actor.community, pk=entry.subject_id or 0).first()
    if adjustment is None:
        raise _refusal(_("This adjustment has been deleted since."))
    delete_adjustment(actor, adjustment)


def _restore_adjustment(actor: Actor, entry: AuditEntry) -> None:
    if _later_entries_exist(entry):
        raise _refusal(_("This adjustment has been restored since."))
    stored = entry.before
    merged_into = surviving_game_ids(actor.community, [stored.get("game_id") or 0]).values()
    arena = actor.community.arenas.filter(Q(id=stored["arena_id"]) | Q(game__in=merged_into)).first()
    if arena is None:
        raise _refusal(_("The arena of this adjustment no longer exists."))
    player_id = stored["player_id"]
    player_id = surviving_player_ids(actor.community, [player_id]).get(player_id, player_id)
    at = datetime.fromisoformat(stored["at"])
    kept = {"id": entry.subject_id, "author_id": _if_user(stored["author_id"])}
    add_adjustment(actor, arena, player_id, stored["amount"], stored["reason"], at, **kept)


def _comparable(draft: MatchDraft) -> tuple[dict[str, Any], set[Seat], list[Seat]]:
    """Merging two team-mates leaves one seat where the log has two."""
    return draft.match_fields(), set(draft.seats), [seat for seat in draft.seats if not seat.player_id]


def _later_entries_exist(entry: AuditEntry) -> bool:
    return AuditEntry.objects.filter(subject=entry.subject, subject_id=entry.subject_id, id__gt=entry.pk).exists()


def _if_user(user_id: int | None) -> int | None:
    """The account may have been closed since."""
    return user_id if user_id and User.objects.filter(id=user_id).exists() else None


def _refusal(message: str) -> ValidationError:
    return ValidationError({"undo": message})
