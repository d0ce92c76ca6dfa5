"""A tournament that is being played goes on past its last day, until it is finished or left alone."""

from datetime import datetime, timedelta
from typing import cast

from django.db.models import Max
from django.utils import timezone

from arenas.models import Tournament
from arenas.tournaments.progress import Progress, has_waiting_table
from communities.times import LATEST

# With tables open or rounds to pair, it closes by itself only when nothing has been played for this long.
ABANDONED_AFTER = timedelta(days=7)
# Otherwise this is time enough for one more long game, or to correct the last.
EVENING = timedelta(hours=6)
# Free play that is planned for longer is a league, whose last day is a deadline.
LONGEST_FREE_EVENT = timedelta(days=7)


def review_overtime(tournament: Tournament) -> None:
    """Call it inside the write, whenever the tournament has changed. It never opens one that has closed."""
    arena = tournament.arena
    starts_at, ends_at = cast(tuple[datetime, datetime], (arena.starts_at, arena.ends_at))
    is_finished = arena.is_finished or (tournament.finished_at and tournament.finished_at >= ends_at)
    if is_finished or ends_at > LATEST - 2 * ABANDONED_AFTER:
        return
    last = last_played(tournament)
    if tournament.rounds.exists():
        is_played_out = not has_waiting_table(tournament) and Progress(tournament).all_played
        until = last + EVENING if is_played_out else max(last, ends_at) + ABANDONED_AFTER
    else:
        is_event = last > starts_at and ends_at - starts_at <= LONGEST_FREE_EVENT
        until = last + EVENING if is_event else last
    if arena.overtime_until:
        # Taking a round back, or deleting a match, must not close it on the spot.
        until = max(until, min(arena.overtime_until, timezone.now() + EVENING))
    overtime_until = _whole_hour(until) if until > ends_at else None
    if overtime_until != arena.overtime_until:
        arena.overtime_until = overtime_until
        arena.save(update_fields=["overtime_until"])


def last_played(tournament: Tournament) -> datetime:
    """Its latest pairing, match or adjustment that counts; its start if there is none."""
    arena = tournament.arena
    facts = (tournament.rounds, "paired_at"), (tournament.matches, "played_at"), (arena.adjustments, "at")
    latest = [rows.filter(**{f"{at}__lte": arena.closes_at}).aggregate(at=Max(at))["at"] for rows, at in facts]
    return max(filter(None, [arena.starts_at, *latest]))


def _whole_hour(moment: datetime) -> datetime:
    """Rounded up, since each new end has the arena rated again."""
    hour = moment.replace(minute=0, second=0, microsecond=0)
    return hour if hour == moment else hour + timedelta(hours=1)
