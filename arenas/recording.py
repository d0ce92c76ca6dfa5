"""Saving a score sheet: its new players and game, the questions to ask first, and its match, all in one write."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import asdict, replace
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from arenas.drafts import MatchDraft, checked_seats
from arenas.games import create_game, game_named
from arenas.matches import (
    delete_match,
    record_match,
    replace_result,
    require_may_change,
    require_may_replace,
    update_match,
)
from arenas.models import Match
from arenas.models.rounds import Table
from arenas.questions import Question, ask_if_long_ago, ask_if_scored_otherwise, ask_if_unfinished
from arenas.sheets import ANONYMOUS, AT_TABLE, NEW, OUTSIDE, Sheet, as_id, surviving_game_ids
from arenas.tournaments.tables import TableHasResultError, count_draws, table_title
from arenas.twins import twin_of
from communities.names import clean_name
from communities.permissions import Actor
from communities.players import create_player, player_named, surviving_player_ids
from communities.receipts import KeyReusedError, once
from communities.writing import writing


def record_sheet(
    actor: Actor,
    sheet: Sheet,
    key: str,
    *,
    entered_at: datetime | None = None,
    confirmed: Collection[str] = (),
    rematch_of: int | None = None,
    table_id: int | None = None,
) -> int:
    """Record it once per `key`, and return the match's id. `entered_at` is "now" for a sheet that had to wait."""

    def perform() -> int:
        draft = _draft(actor, sheet, entered_at or timezone.now(), confirmed)
        _refuse_doubles(draft)
        if sheet.played_at.strip():
            ask_if_long_ago(actor.community, draft.played_at, confirmed)
        is_outside = OUTSIDE in (sheet.tournament, *confirmed)
        try:
            match = record_match(actor, draft, seek_table=not is_outside, table_id=table_id)
        except TableHasResultError as clash:
            # Two scorers may tap the same winner.
            if table_id and clash.adds_nothing:
                return clash.match.pk
            return (_draw_again if clash.is_drawn_again else _replace)(actor, draft, clash, confirmed).pk
        ask_if_unfinished(sheet, draft, confirmed)
        if match.tournament_id and (table := Table.objects.filter(match=match).first()):
            _ask_if_table_unseen(sheet, table, confirmed)
        elif "rematch" not in confirmed and (twin := twin_of(match, after_id=rematch_of)):
            text = _("Someone else has just recorded the same result. Is yours a rematch?")
            raise Question("rematch", text, _("Yes, record a rematch"), twin)
        return match.pk

    # Each "another" that was confirmed moves on to a key of its own, which is as safe to retry as the first.
    while (token := f"another-{_digest(key)}") in confirmed:
        key = token
    try:
        return once(actor, key, asdict(sheet), perform)[0]
    except KeyReusedError:
        text = _("This form was already saved once, with other details. Is this another match?")
        raise Question(token, text, _("Yes, record another match")) from None


def correct_match(actor: Actor, match: Match, sheet: Sheet, version: str, confirmed: Collection[str] = ()) -> None:
    """`version` is that of the match which the sheet was filled from."""
    with writing(actor.community.pk):
        match = _current(actor, match)
        before = MatchDraft.of(match)
        draft = replace(_draft(actor, sheet, match.played_at, confirmed), reference=match.reference)
        if draft == before:
            return
        _ask_if_overtaken(match, version, confirmed, _("Replace it with mine"))
        if draft.played_at != before.played_at:
            ask_if_long_ago(actor.community, draft.played_at, confirmed)
        _refuse_doubles(draft, allowed=_doubles(before).values())
        update_match(actor, match, draft)


def delete_seen_match(actor: Actor, match: Match, version: str) -> None:
    with writing(actor.community.pk):
        match = _current(actor, match)
        _ask_if_overtaken(match, version, (), _("Delete match"))
        delete_match(actor, match)


def version_of(match: Match) -> str:
    return _digest(MatchDraft.of(match).as_json())


def _current(actor: Actor, match: Match) -> Match:
    matches = Match.objects.filter(community=actor.community, pk=match.pk).prefetch_related("results")
    current = matches.first()
    if current is None:
        raise ValidationError(_("This match has been deleted. It can be restored from the audit log."))
    require_may_change(actor, current)
    return current


def _ask_if_overtaken(match: Match, version: str, confirmed: Collection[str], answer: str) -> None:
    if (current := version_of(match)) not in (version, *confirmed):
        raise Question(current, _("This match was changed after you opened it. It now reads:"), answer, match)


def _replace(actor: Actor, draft: MatchDraft, clash: TableHasResultError, confirmed: Collection[str]) -> Match:
    require_may_replace(actor, clash.match)
    if (token := _replacing(clash.match)) in confirmed:
        return replace_result(actor, clash.match, draft)
    text = _("%(table)s has a result already. Keep it, or replace it with yours?") % {"table": clash.title}
    other = ("", "") if draft.tournament_id else _outside()
    raise Question(token, text, _("Replace it with mine"), clash.match, other)


def _draw_again(actor: Actor, draft: MatchDraft, clash: TableHasResultError, confirmed: Collection[str]) -> Match:
    """The token names the draw that was shown, so of two people who enter the next one, the second is asked again."""
    if (token := f"after-draw-{clash.match.pk}") in confirmed:
        return record_match(actor, draft, seek_table=True, after_draw=clash.match.pk)
    if (replacing := _replacing(clash.match)) in confirmed:
        return replace_result(actor, clash.match, draft)
    count = count_draws(clash.match)
    text = ngettext(
        "%(table)s has %(count)d drawn game already. Is yours one more?",
        "%(table)s has %(count)d drawn games already. Is yours one more?",
        count,
    ) % {"table": clash.title, "count": count}
    other = (replacing, _("Replace it with mine")) if draft.tournament_id else _outside()
    raise Question(token, text, _("Yes, record draw number %(number)d") % {"number": count + 1}, clash.match, other)


def _replacing(match: Match) -> str:
    return f"replace-{match.pk}-{version_of(match)}"


def _ask_if_table_unseen(sheet: Sheet, table: Table, confirmed: Collection[str]) -> None:
    """The form shows a table only with a connection and a script."""
    if not sheet.tournament and AT_TABLE not in confirmed:
        text = _("These players sit at %(table)s. Is this its result?") % {"table": table_title(table)}
        raise Question(AT_TABLE, text, _("Yes, count it there"), other=_outside())


def _outside() -> tuple[str, str]:
    return OUTSIDE, _("Another game, outside the tournament")


def _draft(actor: Actor, sheet: Sheet, now: datetime, confirmed: Collection[str]) -> MatchDraft:
    """Creates the players and the game that are new, so call it inside the write."""
    # Before anyone is created, so that an absurd sheet is refused quickly.
    checked_seats(sheet.seats([None] * len(sheet.lines)))
    unasked: list[str] = []
    game_id = _game_id(actor, sheet, unasked, confirmed)
    seats = tuple(sheet.seats(_player_ids(actor, sheet, unasked)))
    draft = MatchDraft(
        game_id,
        sheet.moment(actor.community.zone, now),
        seats,
        forfeit=sheet.forfeit,
        friendly=sheet.friendly,
        tournament_id=sheet.tournament_id,
    )
    # A name typed with no picker to choose from may be a slip of the finger.
    if unasked and (token := f"new-{_digest(unasked)}") not in confirmed:
        text = ngettext("This name is new here: %(names)s.", "These names are new here: %(names)s.", len(unasked))
        raise Question(token, text % {"names": ", ".join(unasked)}, _("Add and save"))
    return draft


def _game_id(actor: Actor, sheet: Sheet, unasked: list[str], confirmed: Collection[str]) -> int:
    if sheet.game_name.strip():
        name = clean_name(sheet.game_name, "game")
        if game := game_named(actor.community, name):
            ask_if_scored_otherwise(sheet, game, confirmed)
            return game.pk
        if sheet.game != NEW:
            unasked.append(name)
        return create_game(actor, name, low_wins=sheet.low_wins).pk
    game_id = as_id(sheet.game)
    if game_id is None:
        raise ValidationError({"game": _("Choose a game.")})
    return surviving_game_ids(actor.community, [game_id]).get(game_id, game_id)


def _player_ids(actor: Actor, sheet: Sheet, unasked: list[str]) -> list[int | None]:
    merged = surviving_player_ids(actor.community, filter(None, (as_id(line.player) for line in sheet.lines)))
    ids: list[int | None] = []
    for number, line in enumerate(sheet.lines):
        if line.player == ANONYMOUS:
            ids.append(None)
        elif player_id := as_id(line.player):
            ids.append(merged.get(player_id, player_id))
        else:
            name = clean_name(line.name, f"results.{number}.player")
            player = player_named(actor.community, name)
            if player is None and line.player != NEW:
                unasked.append(name)
            ids.append((player or create_player(actor, name)).pk)
    return ids


def _doubles(draft: MatchDraft) -> dict[int, int]:
    """By seat number, the players who already have an earlier seat."""
    ids = [seat.player_id for seat in draft.seats]
    return {number: each for number, each in enumerate(ids) if each and ids.index(each) < number}


def _refuse_doubles(draft: MatchDraft, allowed: Collection[int] = ()) -> None:
    """Self-play that came from an import or a merge can still be corrected."""
    for number, player_id in _doubles(draft).items():
        if player_id not in allowed:
            raise ValidationError({f"results.{number}.player": _("This player is already in the match.")})


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
