"""Scores, places and yes-or-no cells as people write them."""

import math
import re
import unicodedata
from collections.abc import Iterable

from django.utils.translation import gettext as _

from arenas.readers.records import UnreadableError
from communities.names import name_key

NOTHING = {"", "-", "–", "—", "--", "na", "n/a", "null", "none", "н/д"}
YES = {"yes", "y", "true", "t", "1", "1.0", "x", "+", "✓", "✔", "да", "д", "истина", "ja", "wahr", "oui", "vrai"}
NO = {"no", "n", "false", "f", "0", "0.0", "нет", "н", "ложь", "nein", "falsch", "non", "faux", *NOTHING}
DRAW = {"draw", "drawn", "tie", "tied", "d", "=", "½", "ничья", "remis", "unentschieden"}
WON = {"w", "win", "won", "winner", "победа", "выигрыш", "победитель"}
LOST = {"l", "loss", "lost", "lose", "loser", "поражение", "проигрыш"}

SIGNS = str.maketrans("−–", "--")
UNIT = re.compile(r" ?(pts?|points?|vp|goals?|очк(о|а|ов)|балл(а|ов)?)\.?$")
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([ ',.’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?", re.ASCII)
PLAIN = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.ASCII)
EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}", re.ASCII)
PLACE = re.compile(
    r"[t=#№]? ?(\d{1,9}(?:[.,]\d+)?(?:e\+?\d+)?)(?: ?[-–] ?\d+)?(?:\.|=|t|st|nd|rd|th|-?[еойя]+)?(?: place| место)?"
)


def is_nothing(text: str) -> bool:
    return name_key(text) in NOTHING


def is_number(text: str) -> bool:
    text = _tidy(text)
    return bool(PLAIN.fullmatch(text) or GROUPED.fullmatch(text))


def decimal_mark(cells: Iterable[str], usual: str = "") -> str:
    """The mark that the unambiguous cells use, `usual` if none has one, and nothing if they disagree."""
    marks = set()
    for text in map(_tidy, cells):
        if grouped := GROUPED.fullmatch(text):
            if not EITHER_WAY.fullmatch(text):
                marks |= {".", ","} - {grouped[1]} if grouped[1] in ".," else {".", ","} & set(text)
        elif PLAIN.fullmatch(text):
            marks |= {".", ","} & set(text)
    return usual if not marks else marks.pop() if len(marks) == 1 else ""


def parse_score(text: str, decimal: str = "") -> float | None:
    if is_nothing(text):
        return None
    text = _tidy(text)
    if either := EITHER_WAY.fullmatch(text):
        if not decimal:
            raise UnreadableError(_("This reads both as a fraction and as thousands."), option="decimal")
        text = text if either[1] == decimal else text.replace(either[1], "")
    elif grouped := GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    if not PLAIN.fullmatch(text) or not math.isfinite(score := float(text.replace(",", "."))):
        raise UnreadableError(_("A score must be a finite number."))
    return score


def parse_place(text: str) -> float | None:
    """May be a fraction: spreadsheets rank two who tie for first as 1.5."""
    if is_nothing(text):
        return None
    found = PLACE.fullmatch(name_key(text))
    if not found or not 1 <= (place := float(found[1].replace(",", "."))) < math.inf or place * 2 % 1:
        raise UnreadableError(_("A place is a whole number, and the best is 1."))
    return int(place) if place.is_integer() else place


def parse_flag(text: str) -> bool:
    if (key := name_key(text)) not in YES and key not in NO:
        raise UnreadableError(_("Write yes or no, or leave it empty."))
    return key in YES


def parse_score_line(text: str) -> tuple[float, float] | None:
    """Both sides' scores from "3:1" or "½-½"."""
    text = re.sub(r" ?\(\d+[-:]\d+([,; ]+\d+[-:]\d+)+\)$", "", text)  # the points of each set
    halves = re.sub(r"(?<!\d)1/2(?!\d)", "½", text).replace("½", ".5")
    found = re.fullmatch(r"(\d{0,15}[.,]?\d) ?[-:] ?(\d{0,15}[.,]?\d)", _tidy(halves).replace("—", "-"), re.ASCII)
    return found and (float(found[1].replace(",", ".")), float(found[2].replace(",", ".")))


def _tidy(text: str) -> str:
    # Compatibility forms would turn 10² into 102.
    if any(unicodedata.category(character) == "No" for character in text):
        return text.replace("½", ".5")
    return UNIT.sub("", name_key(text).translate(SIGNS))
