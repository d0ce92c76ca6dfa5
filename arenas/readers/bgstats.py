"""The JSON that the BG Stats app exports, whole (`BGStatsExport.json`) or a play at a time (`.bgsplay`)."""

import json
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from arenas.drafts import MOST_SEATS
from arenas.readers import limits
from arenas.readers.dates import default_date, parse_date
from arenas.readers.logs import Logged, entries_of, sum_of
from arenas.readers.records import (
    Options,
    Problem,
    Reading,
    Record,
    UnreadableError,
    seat_name,
    too_many_matches,
)

# `scoringSetting` is undocumented; these come from real exports. Any other value leaves it to the game.
HIGH_WINS, LOW_WINS, NO_POINTS = 1, 2, 3
COOPERATIVE = (4, 5, 6, 14)
SHARED_SCORE = (9, 11, 12)  # co-operative if all have one score

Json = dict[str, Any]


class Lists(NamedTuple):
    """What plays refer to, by id."""

    players: Json
    games: Json
    bots: set[str]


def read_bgstats(document: Json, options: Options, reading: Reading) -> None:
    reading.kind, reading.source, reading.counts_plays = "BG Stats", "bgstats", True
    players, games = ({_text(each, "id"): each for each in _objects(document, name)} for name in ("players", "games"))
    plays = _objects(document, "plays")
    if len(plays) > limits.MAX_MATCHES:
        raise too_many_matches()
    reading.low_wins = {_text(game, "name"): not _flag(game, "highestWins", True) for game in games.values()}
    # No other kind of thing has a play's uuid, so `objectType` need not be looked at.
    reading.deleted = [_outside_id(each) for each in _objects(document, "deletedObjects") if _text(each, "uuid")]
    bots = {number for number, player in players.items() if _is_bot(player)}
    has_extras = False
    for number, play in enumerate(plays, 1):
        try:
            if seats := _objects(play, "playerScores")[: MOST_SEATS + 1]:
                reading.add(_record(number, play, seats, Lists(players, games, bots), options, reading))
                has_extras |= bool(play.get("board") or play.get("comments") or any(s.get("role") for s in seats))
            else:
                reading.left_out.append(Problem(_("It has no players."), number))
        except UnreadableError as error:
            reading.reject(error.problem._replace(line=number))
    if has_extras:
        reading.note(_("Roles, variants and comments are not imported."))


def _record(number: int, play: Json, seats: list[Json], lists: Lists, options: Options, reading: Reading) -> Record:
    game = _referred(lists.games, play, "gameRefId")
    setting = _whole(play, "scoringSetting")
    has_points = setting != NO_POINTS and (setting in (HIGH_WINS, LOW_WINS) or not _flag(game, "noPoints"))
    is_cooperative = _is_cooperative(setting, game, seats)
    logged, human_sides, has_bots = [], set(), False
    labels: dict[str, str] = {}  # the app counts teams from 0
    for position, seat in enumerate(seats):
        player, typed = _referred(lists.players, seat, "playerRefId"), _text(seat, "score") if has_points else ""
        if typed and sum_of(typed) is None:
            reading.note(_("A score that is not a number is not used."), number, typed)
        team = _text(seat, "team") if _flag(play, "usesTeams") else ""
        if is_bot := _text(seat, "playerRefId") in lists.bots:
            has_bots = True
        else:
            human_sides.add(team or position)
        logged.append(
            Logged(
                "" if is_bot or _flag(player, "isAnonymous") else seat_name(_text(player, "name")),
                _outside_id(player),
                sum_of(typed),
                _flag(seat, "winner"),
                _whole(seat, "rank"),
                "1" if is_cooperative else team and labels.setdefault(team, str(len(labels) + 1)),
            )
        )
    try:
        when = parse_date(_text(play, "playDate"), "ymd") or default_date(options)
    except UnreadableError as error:
        raise UnreadableError(*error.problem._replace(column="playDate", value=_text(play, "playDate"))) from None
    return Record(
        [number],
        when,
        _text(game, "name") or options.game,
        entries_of(logged),
        _text(play, "uuid").lower(),
        # Beating the game's own opponents says nothing about other players.
        friendly=_flag(play, "ignored") or (has_bots and len(human_sides) < 2),
        low_wins={HIGH_WINS: False, LOW_WINS: True}.get(setting),
        outside_id=_outside_id(play),
        revised=_text(play, "modificationDate"),
    )


def _is_cooperative(setting: int, game: Json, seats: list[Json]) -> bool:
    share_the_outcome = len({_flag(seat, "winner") for seat in seats}) == 1
    if setting in SHARED_SCORE and share_the_outcome:
        scores = {sum_of(_text(seat, "score")) for seat in seats} - {None}
        if len(scores) == 1:
            return True
    is_own = setting in (HIGH_WINS, LOW_WINS, NO_POINTS)
    return setting in COOPERATIVE or (_flag(game, "cooperative") and (share_the_outcome or not is_own))


def _is_bot(player: Json) -> bool:
    """`metaData` is JSON in a string."""
    try:
        return _flag(json.loads(player.get("metaData") or "{}"), "isNpc")
    except (ValueError, TypeError, AttributeError, RecursionError, UnreadableError):
        return False


def _outside_id(thing: Json) -> str:
    uuid = _text(thing, "uuid").lower()
    if len(uuid) > 100 or not uuid.isprintable():
        raise _unexpected(thing, "uuid")
    return uuid and f"bgstats:{uuid}"


def _referred(things: Json, holder: Json, key: str) -> Json:
    if _text(holder, key) not in things:
        raise UnreadableError(_("The file has nothing with this id."), column=key, value=_text(holder, key))
    return things[_text(holder, key)]


def _objects(holder: Json, key: str) -> list[Json]:
    value = holder.get(key) or []
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        raise _unexpected(holder, key)
    return value


def _text(holder: Json, key: str) -> str:
    value = holder.get(key)
    if isinstance(value, list | dict):
        raise _unexpected(holder, key)
    return "" if value is None else str(value).removesuffix(".0" if isinstance(value, float) else "").strip()


def _flag(holder: Json, key: str, default: bool = False) -> bool:
    text = _text(holder, key).lower()
    if text not in ("", "true", "false", "1", "0"):
        raise _unexpected(holder, key)
    return text in ("true", "1") if text else default


def _whole(holder: Json, key: str) -> int:
    text = _text(holder, key) or "0"
    if not (text.removeprefix("-").isdecimal() and len(text) < 7):
        raise _unexpected(holder, key)
    return max(int(text), 0)


def _unexpected(holder: Json, key: str) -> UnreadableError:
    return UnreadableError(_("BG Stats does not write this here."), column=key, value=str(holder[key])[:100])
