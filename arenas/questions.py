"""What the record form asks before it saves."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from arenas.drafts import MatchDraft, checked_seats
from arenas.models import Game, Match
from arenas.sheets import NEW, Mode, Sheet
from communities.models import Community
from communities.times import EARLIEST
from ratings.systems.outcomes import Unrated, judge

UNLIKELY_GAP = timedelta(days=5 * 365)


class Question(Exception):
    """Nothing was stored. To go ahead, send the sheet again with `token` among the confirmed.

    `other` is the token and the words of a second way to go ahead.
    """

    def __init__(
        self, token: str, text: str, answer: str, match: Match | None = None, other: tuple[str, str] = ("", "")
    ) -> None:
        self.token, self.text, self.answer, self.match, self.other = token, text, answer, match, other


def ask_if_unfinished(sheet: Sheet, draft: MatchDraft, confirmed: Collection[str]) -> None:
    if sheet.cooperative or sheet.friendly or "unrated" in confirmed:
        return
    verdict = judge(checked_seats(draft.seats))
    if verdict is Unrated.NO_RESULT:
        raise Question("unrated", _("No result is entered, so this match will not be rated."), _("Save it anyway"))
    if verdict is Unrated.SINGLE_SIDE:
        raise Question("unrated", _("There is no opponent, so this match will not be rated."), _("Save it anyway"))


def ask_if_long_ago(community: Community, moment: datetime, confirmed: Collection[str]) -> None:
    """A time that is far from today and from every match is most likely a slip in the year."""
    if moment > timezone.now() - UNLIKELY_GAP or (token := f"time-{moment.isoformat()}") in confirmed:
        return
    around = max(moment, EARLIEST + UNLIKELY_GAP) - UNLIKELY_GAP, moment + UNLIKELY_GAP
    if not community.matches.filter(played_at__range=around).exists():
        text = _("No other match is within five years of this one. Was it played in the year %(year)d?")
        raise Question(token, text % {"year": moment.astimezone(community.zone).year}, _("Yes, save it"))


def ask_if_scored_otherwise(sheet: Sheet, game: Game, confirmed: Collection[str]) -> None:
    """The sheet took the game for a new one, as a phone with no connection must."""
    if sheet.game != NEW or sheet.mode is not Mode.SCORES or sheet.low_wins == game.low_wins:
        return
    if (token := f"direction-{game.low_wins}") not in confirmed:
        text = (
            _("%(game)s is played here already, and its lowest score wins.")
            if game.low_wins
            else _("%(game)s is played here already, and its highest score wins. An admin can change that.")
        )
        raise Question(token, text % {"game": game.name}, _("Save it that way"))
