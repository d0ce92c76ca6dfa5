"""Chess games in PGN. The tags give the match; the moves only tell apart games whose tags are equal."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import sha256

from django.utils.translation import gettext as _

from arenas.readers import limits
from arenas.readers.dates import default_date, parse_date, parse_time
from arenas.readers.records import Entry, Options, Problem, Reading, Record, UnreadableError, runs_backwards, seat_name
from communities.names import name_key, spelling_key

# Escapes are honoured first. Failing that, a backslash is just a character, as at the end of a Windows path.
VALUE = r"(?:\\.|[^\n\\]){0,1000}?|[^\n]{0,1000}?"
TAG = rf'\[[ \t]*+(?P<name>\w{{1,40}})[ \t]*+["“”](?P<value>{VALUE})["“”][ \t]*+\]'
TOKEN = re.compile(
    rf"(?P<tag>{TAG})|\{{[^}}]*\}}|;[^\n]*|^%[^\n]*|(?P<stray>[\[{{])|(?P<moves>[^\[{{;\n]+)", re.MULTILINE
)
MOVE = re.compile(r"[()]|[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8]=?[QRBN]?|O-O(?:-O)?")
FIRST_TAG = re.compile(rf"^[^\S\n]*{TAG}", re.MULTILINE)
PLACES = {
    "1-0": (1, 2), "0-1": (2, 1), "1/2-1/2": (1, 1), "1/2": (1, 1), "0.5-0.5": (1, 1), "=-=": (1, 1),
    "+/-": (1, 2), "-/+": (2, 1), "+--": (1, 2), "--+": (2, 1),
    **dict.fromkeys(("", "*", "?", "0-0", "-/-", "---"), (None, None)),
}  # fmt: skip
RESULT_SPELLINGS = str.maketrans({"–": "-", "—": "-", ":": "-", ",": ".", "⁄": "/", " ": ""})

Round = tuple[str, tuple[int, ...]]  # the event, and the numbers of a round such as "3.1"


@dataclass
class Game:
    line: int
    start: int  # in the text
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)


def read_pgn(text: str, options: Options, reading: Reading) -> None:
    reading.kind, reading.source = "PGN", "pgn"
    seen: Counter[str] = Counter()
    rounds: list[Round] = []
    for game in _games(re.sub(r"\r\n?", "\n", text).replace("\ufeff", "")):
        try:
            record = _record(game, options)
        except UnreadableError as error:
            reading.reject(error.problem._replace(line=game.line))
            continue
        moves = _main_line(" ".join(game.moves))
        names = "event", "site", "date", "utctime", "round", "white", "black", *(() if moves else ["result"])
        identity = sha256(f"{[spelling_key(game.tags.get(name, '')) for name in names]}{moves}".encode()).hexdigest()
        seen[identity] += 1
        if moves and seen[identity] > 1:
            reading.left_out.append(Problem(_("It repeats an earlier game, move for move."), game.line))
        else:
            reading.add(record._replace(outside_id=f"pgn:{identity}:{seen[identity]}"))
            numbers = tuple(map(int, re.findall(r"[0-9]{1,9}", game.tags.get("round", ""))[:3]))
            rounds.append((name_key(game.tags.get("event", "")), numbers))
    _order_by_round(reading.records, rounds)


def _order_by_round(records: list[Record], rounds: list[Round]) -> None:
    """An event's games of one time change places. Those with no round stay where they are."""
    if runs_backwards(records, UTC):
        records.reverse()
        rounds.reverse()
    sessions = defaultdict(list)
    for index, (record, (event, numbers)) in enumerate(zip(records, rounds, strict=True)):
        if numbers:
            sessions[record.when, event].append(index)
    for indexes in sessions.values():
        in_order = [records[index] for index in sorted(indexes, key=rounds.__getitem__)]
        for index, record in zip(indexes, in_order, strict=True):
            records[index] = record


def _games(text: str) -> Iterator[Game]:
    game, line, counted = None, 1, 0
    for token in TOKEN.finditer(text):
        if token.end() - (game.start if game else 0) > limits.MAX_MATCH_LENGTH:
            message = _("A game has at most %(limit)d characters.")
            raise UnreadableError(message % {"limit": limits.MAX_MATCH_LENGTH}, game.line if game else 0)
        is_unclosed = token["stray"] or (token[0][0] == "{" and "\n[White " in token[0] and "\n[Black " in token[0])
        if token["tag"] or is_unclosed:
            line, counted = line + text.count("\n", counted, token.start()), token.start()
        if is_unclosed:
            message = _("A tag or a comment opens here and is not closed.")
            raise UnreadableError(message, line, value=text[token.start() :][:80].partition("\n")[0])
        if token["tag"]:
            name = token["name"].lower()
            if game is None or game.moves or (name in game.tags and name in ("event", "white", "black")):
                yield from filter(None, [game])
                game = Game(line, token.start())
            game.tags[name] = re.sub(r"\\([\"\\])", r"\1", token["value"]).strip()
        elif game and token["moves"] and token["moves"].strip():
            game.moves.append(token["moves"])
    yield from filter(None, [game])


def _record(game: Game, options: Options) -> Record:
    tags = game.tags
    if "white" not in tags or "black" not in tags:
        raise UnreadableError(_("The player is missing."), column="Black" if "white" in tags else "White")
    result = name_key(tags.get("result", "")).translate(RESULT_SPELLINGS)
    if result not in PLACES:
        raise UnreadableError(_("This does not say who won."), column="Result", value=tags["result"])
    names = (seat_name(re.sub(r" ?, ?", ", ", tags[side]).strip(", ")) for side in ("white", "black"))
    entries = [Entry(name, place=place) for name, place in zip(names, PLACES[result], strict=True)]
    is_forfeit = "+" in result or name_key(tags.get("termination", "")) in ("forfeit", "unplayed")
    return Record([game.line], _when(tags, options), options.game or "Chess", entries, forfeit=is_forfeit)


def _when(tags: dict[str, str], options: Options) -> datetime:
    for date_tag, time_tag, zone in ("UTCDate", "utctime", UTC), ("Date", "time", None), ("EventDate", "", None):
        text, clock = tags.get(date_tag.lower(), ""), tags.get(time_tag, "")
        if re.match(r"\d\d?[-/]", text) and not options.date_order:
            raise UnreadableError(_("The dates read both ways."), column=date_tag, value=text, option="date_order")
        try:
            day = parse_date(text, options.date_order or "dmy")
        except UnreadableError as error:
            raise UnreadableError(error.problem.message, column=date_tag, value=text) from None
        if day and re.fullmatch(r"([01]?\d|2[0-3])(:[0-5]\d){1,2}", clock) and (time := parse_time(clock)):
            return datetime.combine(day, time, zone)
        if day:
            return day
    return default_date(options)


def _main_line(movetext: str) -> list[str]:
    """Annotating a game later does not make it another."""
    moves, depth = [], 0
    for token in MOVE.findall(movetext):
        if token in "()":
            depth += 1 if token == "(" else -1
        elif depth <= 0:
            moves.append(token)
    return moves
