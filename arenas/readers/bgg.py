"""BoardGameGeek's plays XML: one page, or several joined into one file."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import iterparse
from django.utils.translation import gettext as _

from arenas.drafts import MOST_SEATS
from arenas.readers.dates import default_date, parse_date
from arenas.readers.logs import Logged, entries_of, games_won_low, sum_of
from arenas.readers.numbers import parse_flag, parse_score
from arenas.readers.records import Options, Problem, Reading, Record, UnreadableError, seat_name

DECLARATION = re.compile(r"\ufeff?<\?xml[^>]{0,200}>")
UNAUTHORISED = re.compile(r"\W*(?:401\W+)?Unauthorized\b.{0,200}(?:boardgamegeek|xml_api)", re.IGNORECASE | re.DOTALL)
DEEPEST = 20
MAX_ELEMENTS = 100_000  # in one play, or between two


def is_refusal(start: str) -> bool:
    """Whether this is the text of a 401 answer, bare or as a browser saves it."""
    return bool(UNAUTHORISED.match(re.sub(r"<[^<>]*>", "", start)))


def read_bgg(text: str, options: Options, reading: Reading) -> None:
    reading.kind, reading.counts_plays = "BoardGameGeek", True
    if is_refusal(text[:20_000]):
        message = _(
            "This is BoardGameGeek’s refusal, not plays: it now gives them only to an application with a token."
            " Fetch them with a token from boardgamegeek.com/applications, or import them into the BG Stats app and"
            " upload its export."
        )
        raise UnreadableError(message)
    total, number, seen = None, 0, set()
    for element in _elements(text):
        if element.tag == "plays":
            total = max(total or 0, _number(element, "total"))
            # Two people who log one play give it two ids.
            reading.source = reading.source or f"bgg:{_number(element, 'userid')}"
        elif element.tag in ("div", "error") and total is None and not number:
            message = " ".join("".join(element.itertext()).split())
            raise UnreadableError(_("This is an error message from BoardGameGeek, not plays."), value=message)
        elif element.tag == "play":
            number += 1
            play_id = _number(element, "id")
            if not play_id or play_id not in seen:
                seen.add(play_id or -number)
                _read_play(element, play_id or number, options, reading)
        if element.tag in ("play", "plays"):
            element.clear()
    if total is None:
        raise UnreadableError(_("This XML is not a list of plays from BoardGameGeek."))
    if len(seen) < total:
        message = _("The log has %(total)d plays, and this file %(found)d. Each page of 100 is a file of its own.")
        reading.note(message % {"total": total, "found": len(seen)})
    # The log does not say which way a game's scores run, but its winners show it.
    reading.likely_low_wins = games_won_low(reading.records)


def _elements(text: str) -> Iterator[Element]:
    """Each element once it is complete. Entities and document types are refused."""
    joined, depth = io.BytesIO(f"<pages>{DECLARATION.sub('', text)}</pages>".encode(errors="replace")), 0
    held = 0  # elements since the last play, which are in memory
    try:
        for event, element in iterparse(joined, ("start", "end"), forbid_dtd=True):
            depth += 1 if event == "start" else -1
            held = 0 if element.tag == "play" else held + 1
            if depth > DEEPEST or held > MAX_ELEMENTS:
                raise ValueError
            if event == "end":
                yield element
    except (ParseError, ValueError) as error:
        raise UnreadableError(_("The XML is damaged."), value=str(error)) from None


def _read_play(play: Element, number: int, options: Options, reading: Reading) -> None:
    players, item = play.findall("players/player")[: MOST_SEATS + 1], play.find("item")
    if not players:
        reading.left_out.append(Problem(_("It has no players."), number))
        return
    column, value = "date", play.get("date", "").strip()
    try:
        when = parse_date(value, "ymd") or default_date(options)
        column = value = ""
        entries = entries_of([_logged(player, options) for player in players])
        is_unrated = parse_flag(play.get("incomplete", "")) or parse_flag(play.get("nowinstats", ""))
    except UnreadableError as error:
        reading.reject(error.problem._replace(line=number, column=column, value=value))
        return
    if len(entries) > 1 and all(entry.place == 1 for entry in entries):
        reading.note(_("Everyone won, which is rated as a draw. If it was co-operative, mark it as friendly."), number)
    if (quantity := _number(play, "quantity")) > 1:
        message = _("It stands for several plays, but has one result, and so counts as one match.")
        reading.note(message, number, f'quantity="{quantity}"')
    game = (item is not None and item.get("name", "").strip()) or options.game
    reference = str(_number(play, "id") or "")
    outside_id = reference and f"bgg:{reference}"
    reading.add(Record([number], when, game, entries, reference, friendly=is_unrated, outside_id=outside_id))


def _logged(player: Element, options: Options) -> Logged:
    name, user_id = player.get("name", "").strip() or player.get("username", "").strip(), _number(player, "userid")
    typed = player.get("score", "")
    score = sum_of(typed) if "+" in typed else None
    # A score may be any words.
    with suppress(UnreadableError):
        score = parse_score(typed, options.decimal or ("" if "," in typed else "."))
    return Logged(seat_name(name), f"bgg:{user_id}" if user_id else "", score, parse_flag(player.get("win", "")))


def _number(element: Element, name: str) -> int:
    text = element.get(name, "").strip()
    return int(text) if re.fullmatch(r"[0-9]{1,18}", text) else 0
