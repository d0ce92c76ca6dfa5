"""Pairing a round, taking it back, and the quick result of a duel."""

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from arenas.drafts import MatchDraft, Seat
from arenas.matches import record_match
from arenas.models import Match, Tournament
from arenas.models.rounds import Chair, Round, Table
from arenas.pairing.history import Draw
from arenas.tournaments.access import running
from arenas.tournaments.progress import Progress
from arenas.tournaments.tables import TableHasResultError
from communities import audit
from communities.permissions import Actor


def pair_round(
    actor: Actor, tournament: Tournament, number: int | None = None, *, leave_unreported: bool = False
) -> Round:
    """Pair the next round from the stored seeds.

    Asking for a `number` that is paired already returns that round, so a double tap pairs once.
    """
    with running(actor, tournament) as tournament:
        if number and (paired := tournament.rounds.filter(number=number).first()):
            return paired
        progress = Progress(tournament)
        if number not in (None, progress.next_number):
            raise ValidationError(
                {"number": _("The next round is round %(number)d.") % {"number": progress.next_number}}
            )
        _check_ready(progress, leave_unreported)
        paired = Round.objects.create(tournament=tournament, number=progress.next_number)
        _store(paired, progress.draw())
        audit.log(actor, tournament, "round paired", after={"number": paired.number})
    return paired


def take_back_round(actor: Actor, tournament: Tournament, number: int) -> None:
    """Only the latest round, and only while it has no result. Raises `Round.DoesNotExist`."""
    with running(actor, tournament) as tournament:
        paired = tournament.rounds.get(number=number)
        if tournament.rounds.filter(number__gt=number).exists():
            raise ValidationError({"number": _("Only the latest round can be taken back.")})
        if paired.tables.exclude(match=None).exists():
            raise ValidationError({"number": _("This round has results. To take it back, delete its matches first.")})
        paired.delete()
        audit.log(actor, tournament, "round taken back", after={"number": number})


def report_duel(
    actor: Actor, tournament: Tournament, table_id: int, winner_id: int | None, *, forfeit: bool = False
) -> Match:
    """Record a duel's match from its winner alone; None is a draw. Raises `Table.DoesNotExist`.

    The same result again records nothing, and another raises `TableHasResultError`.
    """
    with running(actor, tournament) as tournament:
        table = Table.objects.get(round__tournament=tournament, id=table_id)
        players = list(table.chairs.values_list("player", flat=True))
        if not len(players) == len(set(players)) == 2:
            raise ValidationError({"table": _("This table is not a duel.")})
        if winner_id not in (None, *players):
            raise ValidationError({"winner": _("This player is not at this table.")})
        if tournament.game_id is None:
            raise ValidationError({"game": _("Quick results need the tournament to have a game.")})
        played_at = min(timezone.now(), tournament.arena.closes_at or timezone.now())
        seats = [Seat(player, place=1 if winner_id in (None, player) else 2) for player in players]
        draft = MatchDraft(tournament.game_id, played_at, seats, forfeit=forfeit, tournament_id=tournament.pk)
        try:
            return record_match(actor, draft, table_id=table.pk)
        except TableHasResultError as clash:
            if clash.adds_nothing:
                return clash.match
            raise


def obstacle(progress: Progress) -> str | None:
    """Why no round can be paired, leaving aside results that are still awaited."""
    if not progress.tournament.has_rounds:
        return _("Free play has no rounds. Choose another format first.")
    if progress.all_paired:
        return _("All rounds are paired.")
    if len(progress.names) - len(progress.withdrawn) < 2:
        return _("A round needs at least two entrants.")
    return None


def _check_ready(progress: Progress, leave_unreported: bool) -> None:
    if reason := obstacle(progress):
        raise ValidationError({"number": reason})
    count = len(progress.latest.awaited) if progress.latest else 0
    if count and progress.tournament.is_knockout:
        message = ngettext("%(count)d duel has no winner yet.", "%(count)d duels have no winner yet.", count)
        raise ValidationError({"number": message % {"count": count}})
    if count and not leave_unreported:
        message = ngettext("%(count)d table has no result yet.", "%(count)d tables have no result yet.", count)
        raise ValidationError({"leave_unreported": message % {"count": count}})


def _store(paired: Round, draw: Draw) -> None:
    tables = Table.objects.bulk_create(Table(round=paired, position=position) for position in draw)
    Chair.objects.bulk_create(
        Chair(table=table, player_id=player_id) for table in tables for player_id in draw[table.position]
    )
