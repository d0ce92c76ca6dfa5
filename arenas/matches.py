"""Recording, correcting and deleting matches, and who may."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from arenas.drafts import MatchDraft, Seat, checked_draft
from arenas.models import Arena, Game, Match, Result, Tournament
from arenas.models.arenas import closed_before
from arenas.tournaments.linking import link
from arenas.tournaments.tables import table_to_settle
from communities import audit
from communities.database import fetch, id_list, insert_rows, stored_time
from communities.permissions import Action, Actor
from communities.writing import writing

OWN_MATCH_EDITABLE_FOR = timedelta(days=1)
GAME_COLUMNS = [field.attname for field in Game._meta.fields]
RESULT_COLUMNS = ("match_id", *Seat._fields)


class Surroundings(NamedTuple):
    game: Game
    known_players: int  # how many of the match's players are the community's
    may_be_finished: bool  # an arena that is over could hold the match
    may_have_table: bool  # its players share a table in a tournament that is running


def record_match(
    actor: Actor,
    draft: MatchDraft,
    *,
    seek_table: bool = False,
    table_id: int | None = None,
    after_draw: int | None = None,
    **kept: Any,
) -> Match:
    """Raises `TableHasResultError` for a second result of a tournament's table.

    With `seek_table`, a match of a table's players and game is that table's even though it names no tournament.
    `table_id` says which table of its tournament is meant, where the same players have several.
    `after_draw` is the id of the drawn match at a knockout's table, where this one is a further draw and not its copy.
    `kept` carries a restored match's `id` and who recorded it, so that it regains its place in the order.
    """
    with writing(actor.community.pk):
        draft, around = _admitted(actor, draft)
        match = Match(community=actor.community, **{"recorded_by_id": actor.user_id, **kept}, **draft.match_fields())
        match.game, seek = around.game, seek_table and around.may_have_table
        restored = match if kept else None
        table = table_to_settle(match.game, draft, restored, seek=seek, table_id=table_id, after_draw=after_draw)
        if table:
            draft = replace(draft, tournament_id=table.round.tournament_id)
            match.tournament_id = draft.tournament_id
        match.save(force_insert=True)
        _seat(match, draft.seats)
        if table:
            # At once, so that the next match of a batch finds the table taken.
            link(table.pk, match.pk)
        audit.log(actor, match, "restored" if kept else "created", after=draft.as_json())
    return match


def update_match(actor: Actor, match: Match, draft: MatchDraft) -> Match:
    with writing(actor.community.pk):
        return _correct(actor, _for_changing(actor, match), draft)


def replace_result(actor: Actor, match: Match, draft: MatchDraft) -> Match:
    """Put a table's second result in place of its first, `match`, which keeps its time and tournament."""
    with writing(actor.community.pk):
        match = Match.objects.get(community=actor.community, pk=match.pk)
        require_may_replace(actor, match)
        draft = replace(draft, played_at=match.played_at, tournament_id=match.tournament_id, reference=match.reference)
        return _correct(actor, match, draft)


def delete_match(actor: Actor, match: Match) -> None:
    with writing(actor.community.pk):
        match = _for_changing(actor, match)
        origin = {"recorded_by_id": match.recorded_by_id, "recorded_at": match.recorded_at.isoformat()}
        audit.log(actor, match, "deleted", before=MatchDraft.of(match).as_json(), after=origin)
        match.delete()


def admitted(actor: Actor, draft: MatchDraft) -> tuple[MatchDraft, Game]:
    """The tidied draft and its game, if it is valid in this community and the actor may store it."""
    tidied, around = _admitted(actor, draft)
    return tidied, around.game


def require_may_change(actor: Actor, match: Match) -> None:
    actor.require(Action.RECORD)
    is_own_and_recent = (
        match.recorded_by_id == actor.user_id and timezone.now() - match.recorded_at <= OWN_MATCH_EDITABLE_FOR
    )
    if not (actor.can(Action.SCORE) or is_own_and_recent):
        raise PermissionDenied(_("Members correct only matches that they recorded, for a day. Ask a scorer."))
    _require_open(actor, match.played_at, match.tournament_id)


def require_may_replace(actor: Actor, match: Match) -> None:
    """Besides whoever may correct a table's result, its players may for a day, unless a scorer entered it."""
    if may_change(actor, match):
        return
    _require_open(actor, match.played_at, match.tournament_id)
    recorder = match.recorded_by_id and Actor.person(actor.community, match.recorded_by_id)
    if not (
        recorder
        and not recorder.can(Action.SCORE)
        and timezone.now() - match.recorded_at <= OWN_MATCH_EDITABLE_FOR
        and match.results.filter(player=actor.player_id or 0).exists()
    ):
        raise PermissionDenied(_("This table has a result already. If it is wrong, ask a scorer to correct it."))


def may_change(actor: Actor, match: Match) -> bool:
    try:
        require_may_change(actor, match)
    except PermissionDenied:
        return False
    return True


def reseat(match: Match, seats: Sequence[Seat]) -> None:
    """Replace a match's results with checked ones, inside a write."""
    match.results.all().delete()
    _seat(match, seats)


def _admitted(actor: Actor, draft: MatchDraft) -> tuple[MatchDraft, Surroundings]:
    actor.require(Action.RECORD)
    tidied = checked_draft(draft)
    player_ids = {seat.player_id for seat in draft.seats} - {None}
    around = _surroundings(actor, draft, player_ids)
    if around.known_players < len(player_ids):
        _refuse_unknown_player(actor, draft.seats)
    if draft.tournament_id is not None:
        _check_tournament(actor, draft)
    if not actor.can(Action.SCORE) and actor.player_id not in player_ids:
        raise PermissionDenied(_("Members record only matches that they played in. Ask a scorer to record this one."))
    if around.may_be_finished:
        _require_open(actor, draft.played_at, draft.tournament_id)
    return tidied, around


def _correct(actor: Actor, match: Match, draft: MatchDraft) -> Match:
    before = MatchDraft.of(match)
    draft, game = admitted(actor, draft)
    if draft != before:
        table_to_settle(game, draft, match)
        for name, value in draft.match_fields().items():
            setattr(match, name, value)
        match.game = game
        match.save()
        reseat(match, draft.seats)
        audit.log(actor, match, "changed", before=before.as_json(), after=draft.as_json())
    return match


def _for_changing(actor: Actor, match: Match) -> Match:
    """The match as it stands now that the lock is held. Raises `Match.DoesNotExist` if it has just gone."""
    match = Match.objects.get(community=actor.community, pk=match.pk)
    require_may_change(actor, match)
    return match


def _seat(match: Match, seats: Sequence[Seat]) -> None:
    # The match's own post-save covers its results, which are there by the time the write settles.
    insert_rows(Result, RESULT_COLUMNS, [(match.pk, *seat) for seat in seats])


def _check_tournament(actor: Actor, draft: MatchDraft) -> None:
    tournaments = Tournament.objects.filter(community=actor.community).select_related("arena")
    tournament = tournaments.filter(id=draft.tournament_id or 0).first()
    if tournament is None:
        raise ValidationError({"tournament": _("There is no such tournament in this community.")})
    if not tournament.arena.spans(draft.played_at):
        raise ValidationError({"tournament": _("The match is outside this tournament's dates.")})


def _surroundings(actor: Actor, draft: MatchDraft, player_ids: Collection[Any]) -> Surroundings:
    """In one statement."""
    played_at, now = stored_time(draft.played_at), stored_time(timezone.now())
    rows = fetch(
        f"""SELECT {", ".join(GAME_COLUMNS)},
            (SELECT COUNT(*) FROM communities_player
                WHERE id IN {id_list(player_ids)} AND community_id + 0 = g.community_id),
            EXISTS (SELECT 1 FROM arenas_arena WHERE community_id = g.community_id
                AND ends_at < %s AND (ends_at >= %s OR overtime_until >= %s)),
            EXISTS (SELECT 1 FROM arenas_tournament t JOIN arenas_arena a ON a.id = t.arena_id
                WHERE t.community_id = g.community_id
                AND a.starts_at <= %s AND (a.ends_at >= %s OR a.overtime_until >= %s)
                AND EXISTS (SELECT 1 FROM arenas_chair c
                    JOIN arenas_table b ON b.id = c.table_id JOIN arenas_round r ON r.id = b.round_id
                    WHERE c.player_id IN {id_list(player_ids)} AND r.tournament_id + 0 = t.id
                    GROUP BY c.table_id HAVING COUNT(DISTINCT c.player_id) = {len(player_ids):d}))
        FROM arenas_game g WHERE id IN {id_list([draft.game_id])} AND community_id = {actor.community.pk:d}""",
        [now, played_at, played_at, played_at, now, now],
    )
    if not rows:
        raise ValidationError({"game": _("There is no such game in this community.")})
    *game, known_players, is_over, may_have_table = rows[0]
    return Surroundings(Game.from_db("default", GAME_COLUMNS, game), known_players, is_over, may_have_table)


def _refuse_unknown_player(actor: Actor, seats: Sequence[Seat]) -> None:
    known = {None, *actor.community.players.values_list("id", flat=True)}
    number = next(number for number, seat in enumerate(seats) if seat.player_id not in known)
    raise ValidationError({f"results.{number}.player": _("There is no such player in this community.")})


def _require_open(actor: Actor, played_at: datetime, tournament_id: int | None) -> None:
    if actor.can(Action.ADMINISTER):
        return
    spanning = actor.community.arenas.filter(starts_at__lte=played_at).exclude(closed_before(played_at))
    finished = spanning.filter(closed_before(timezone.now()))
    if arena := finished.filter(Q(kind=Arena.Kind.SEASON) | Q(tournament=tournament_id or 0)).first():
        raise PermissionDenied(_("%(arena)s is finished: only admins can change its matches.") % {"arena": arena.name})
