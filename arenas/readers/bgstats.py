"""The JSON that the BG Stats app exports, whole (`BGStatsExport.json`) or a play at a time (`.bgsplay`)."""

from typing import Any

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

Json = dict[str, Any]


def read_bgstats(document: Json, options: Options, reading: Reading) -> None:
    reading.kind, reading.source, reading.counts_plays = "BG Stats", "bgstats", True
    players, games = ({_text(each, "id"): each for each in _objects(document, name)} for name in ("players", "games"))
    plays = _objects(document, "plays")
    if len(plays) > limits.MAX_MATCHES:
        raise too_many_matches()
    reading.low_wins = {_text(game, "name"): not _flag(game, "highestWins", True) for game in games.values()}
    for number, play in enumerate(plays, 1):
        try:
            if seats := _objects(play, "playerScores"):
                reading.add(_record(number, play, seats[: MOST_SEATS + 1], players, games, options, reading))
            else:
                reading.left_out.append(Problem(_("It has no players."), number))
        except UnreadableError as error:
            reading.reject(error.problem._replace(line=number))


def _record(
    number: int, play: Json, seats: list[Json], players: Json, games: Json, options: Options, reading: Reading
) -> Record:
    game = _referred(games, play, "gameRefId")
    setting = _whole(play, "scoringSetting")
    is_own = setting in (HIGH_WINS, LOW_WINS, NO_POINTS)
    is_cooperative = setting in COOPERATIVE or (not is_own and _flag(game, "cooperative"))
    has_points = setting != NO_POINTS and (is_own or not _flag(game, "noPoints"))
    logged = []
    labels: dict[str, str] = {}  # the app counts teams from 0
    for seat in seats:
        player, typed = _referred(players, seat, "playerRefId"), _text(seat, "score") if has_points else ""
        if typed and sum_of(typed) is None:
            reading.note(_("A score that is not a number is not used."), number, typed)
        team = _text(seat, "team") if _flag(play, "usesTeams") else ""
        logged.append(
            Logged(
                "" if _flag(player, "isAnonymous") else seat_name(_text(player, "name")),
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
        friendly=_flag(play, "ignored"),
        low_wins={HIGH_WINS: False, LOW_WINS: True}.get(setting),
        outside_id=_outside_id(play),
        revised=_text(play, "modificationDate"),
    )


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
