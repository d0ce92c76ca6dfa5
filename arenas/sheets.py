"""A score sheet: a match as it is typed into the record form, and how that becomes a draft."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any
from unicodedata import normalize
from zoneinfo import ZoneInfo

from django import forms
from django.core.exceptions import ValidationError
from django.utils.formats import get_format
from django.utils.translation import gettext as _

from arenas.drafts import MatchDraft, Seat, team_key
from arenas.models import Match
from communities.models import Community
from communities.times import parse_moment

NEW = "new"
ANONYMOUS = "anonymous"
# Besides an id, a sheet's tournament may be that of the table at which its players sit, or none in spite of one.
AT_TABLE = "table"
OUTSIDE = "outside"
SOLE_TEAM = "A"
LONGEST_ID = 18  # digits that fit a database's integer


class Mode(StrEnum):
    SCORES = "scores"
    PLACES = "places"
    WINNER = "winner"

    @classmethod
    def of(cls, seats: Iterable[Seat]) -> "Mode":
        """The one in which these seats can be shown whole."""
        seats = list(seats)
        places = {seat.place for seat in seats}
        if places == {None} or any(seat.score is not None for seat in seats):
            return cls.SCORES
        return cls.WINNER if places <= {1, None} else cls.PLACES


@dataclass
class Line:
    player: str = ""  # an id, NEW, ANONYMOUS, or nothing if `name` is still to be looked up
    name: str = ""
    team: str = ""
    score: str = ""
    place: str = ""
    won: bool = False

    @classmethod
    def of(cls, seat: Seat) -> "Line":
        score = "" if seat.score is None else repr(seat.score).removesuffix(".0")
        return cls(str(seat.player_id or ANONYMOUS), "", seat.team, score, str(seat.place or ""), seat.place == 1)


@dataclass
class Sheet:
    """Holds all that was typed, also what its mode and switches leave out of the match."""

    game: str = ""  # as `Line.player`
    game_name: str = ""
    low_wins: bool = False  # of a new game
    lines: list[Line] = field(default_factory=list)
    mode: Mode = Mode.SCORES
    tie_break: bool = False
    teams: bool = False
    cooperative: bool = False
    friendly: bool = False
    forfeit: bool = False
    tournament: str = ""
    played_at: str = ""  # on the community's clock; nothing means now
    exact_time: str = ""  # the moment that `played_at` was filled from, which a time field cannot hold whole

    @classmethod
    def of(cls, match: Match, zone: ZoneInfo) -> "Sheet":
        seats = MatchDraft.of(match).seats
        mode, teams = Mode.of(seats), {seat.team for seat in seats}
        cooperative = len(teams) == 1 and (any(teams) or len(seats) == 1)
        return cls(
            game=str(match.game_id),
            lines=[Line.of(seat) for seat in seats],
            mode=mode,
            tie_break=mode is Mode.SCORES and any(seat.place for seat in seats),
            teams=any(teams) and not cooperative,
            cooperative=cooperative,
            friendly=match.friendly,
            forfeit=match.forfeit,
            tournament=str(match.tournament_id or ""),
            played_at=on_clock(match.played_at, zone),
            exact_time=match.played_at.isoformat(),
        )

    def for_rematch(self) -> "Sheet":
        return Sheet(
            game=self.game,
            lines=[Line(line.player, line.name, line.team) for line in self.lines],
            mode=self.mode,
            teams=self.teams,
            cooperative=self.cooperative,
            friendly=self.friendly,
            tournament=self.tournament,
        )

    def seats(self, player_ids: Iterable[int | None]) -> list[Seat]:
        """Raises a `ValidationError` for all the numbers that cannot be read."""
        errors: dict[str, Any] = {}

        def read(parse: Callable[[str], Any], text: str, key: str) -> Any:
            try:
                return parse(text)
            except ValidationError as error:
                errors[key] = error.messages

        seats = []
        team_results: dict[str, bool] = {}
        for number, (line, player_id) in enumerate(zip(self.lines, player_ids, strict=True)):
            score = place = None
            if self.mode is Mode.SCORES:
                score = read(parse_score, line.score, f"results.{number}.score")
            if self.mode is Mode.WINNER:
                place = 1 if line.won else None
                # Elsewhere a blank takes the team's result, but here it means a loss.
                if (team := team_key(self.team_of(line))) and team_results.setdefault(team, line.won) != line.won:
                    errors[f"results.{number}.place"] = _("Team-mates must have the same result.")
            elif self.mode is Mode.PLACES or self.tie_break:
                place = read(forms.IntegerField(required=False).clean, line.place.strip(), f"results.{number}.place")
            seats.append(Seat(player_id, self.team_of(line), score, place))
        if errors:
            raise ValidationError(errors)
        return seats

    @property
    def tournament_id(self) -> int | None:
        """0 for one that cannot exist, so that it is refused."""
        return None if self.tournament in ("", AT_TABLE, OUTSIDE) else as_id(self.tournament) or 0

    def team_of(self, line: Line) -> str:
        if self.cooperative:
            return self.lines[0].team or (SOLE_TEAM if len(self.lines) > 1 else "")
        return line.team if self.teams else ""

    def moment(self, zone: ZoneInfo, now: datetime) -> datetime:
        if not self.played_at.strip():
            return now
        exact = parse_moment(self.exact_time, zone, "played_at") if self.exact_time else None
        if exact and self.played_at == on_clock(exact, zone):
            return exact
        moment = parse_moment(self.played_at, zone, "played_at")
        typed = datetime.fromisoformat(self.played_at.strip())
        if typed.tzinfo:
            return moment
        if moment.astimezone(zone).replace(tzinfo=None) != typed:
            raise ValidationError({"played_at": _("The clocks went forward then, so this time did not exist.")})
        # A match corrected within a repeated hour stays in its own pass of that hour.
        return typed.replace(tzinfo=zone, fold=exact.astimezone(zone).fold if exact else 0).astimezone(UTC)


def on_clock(moment: datetime, zone: ZoneInfo) -> str:
    return moment.astimezone(zone).replace(tzinfo=None).isoformat(timespec="minutes")


def parse_score(text: str) -> float | None:
    """As any phone's keypad gives it: with a decimal comma, a typographic minus or spaced thousands."""
    plain = "".join(normalize("NFKC", text).split()).replace("\N{MINUS SIGN}", "-")
    # Where a comma marks thousands, "12,500" is refused: read as 12.5, it would lose to 900.
    if get_format("DECIMAL_SEPARATOR") != "," and re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", plain):
        readings = {"whole": plain.replace(",", ""), "fraction": plain.replace(",", ".").rstrip("0").rstrip(".")}
        raise ValidationError(_("This can be read in two ways. Type %(whole)s or %(fraction)s.") % readings)
    hint = _("Type a number such as 12500 or -3.5, with no separator for thousands.")
    return forms.FloatField(required=False, error_messages={"invalid": hint}).clean(plain.replace(",", "."))


def as_id(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) <= LONGEST_ID else None


def surviving_game_ids(community: Community, ids: Iterable[int]) -> dict[int, int]:
    """For each of `ids` that was merged away, the game it became."""
    aliases = community.game_aliases.filter(merged_id__in=list(ids))
    return {merged_id or 0: game_id for merged_id, game_id in aliases.values_list("merged_id", "game_id")}
