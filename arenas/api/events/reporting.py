"""How a match that is posted to the API meets a tournament's table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from arenas.drafts import MatchDraft
from arenas.matches import record_match
from arenas.models import Game, Match
from arenas.tournaments.tables import TableHasResultError, table_to_settle
from communities.permissions import Actor


def record_posted(actor: Actor, draft: MatchDraft, values: Mapping[str, Any]) -> Match:
    """A match that leaves `tournament` out finds its table. With null, it stays outside."""
    try:
        return record_match(actor, draft, seek_table="tournament" not in values, after_draw=values.get("after_draw"))
    except TableHasResultError as clash:
        return record_match(actor, _as_next_game(actor, draft, clash))


def as_it_would_be_recorded(actor: Actor, game: Game, draft: MatchDraft, values: Mapping[str, Any]) -> MatchDraft:
    """What `record_posted` would make of a checked draft."""
    try:
        table = table_to_settle(game, draft, seek="tournament" not in values, after_draw=values.get("after_draw"))
    except TableHasResultError as clash:
        return _as_next_game(actor, draft, clash)
    return replace(draft, tournament_id=table.round.tournament_id) if table else draft


def _as_next_game(actor: Actor, draft: MatchDraft, clash: TableHasResultError) -> MatchDraft:
    """A bot that posts every game, and knows nothing of tournaments, does not repeat itself. Others are refused."""
    if actor.bot and not draft.tournament_id:
        log = actor.community.audit_entries.filter(subject="match", subject_id=clash.match.pk)
        if log.filter(verb="created", bot=actor.bot).exists():
            return draft
    hints = []
    if clash.is_drawn_again:
        hints.append(_('For a further drawn game, send "after_draw": %(match)d.') % {"match": clash.match.pk})
    if not draft.tournament_id:
        hints.append(_('For another game, outside the tournament, send "tournament": null.'))
    raise ValidationError({"tournament": ValidationError(" ".join([*clash.messages, *hints]), "table_has_result")})
