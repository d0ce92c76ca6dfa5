"""Names that may be one person's, or one game's, spelled two ways."""

import re
from collections.abc import Iterable, Sequence

from anyascii import anyascii
from rapidfuzz import fuzz, process

CLOSE_ENOUGH = 80  # percent
MOST_PAIRS = 1_000_000


def likely_duplicates(new: Sequence[str], existing: Iterable[str]) -> dict[str, str]:
    """For each new name that has one, a like name that is here already or comes before it."""
    names = [*existing, *new]
    plain, first = [_plain(name) for name in names], len(names) - len(new)
    by_first_word = {}
    likely = {}
    for position in range(min(len(names), first + MOST_PAIRS // max(len(names), 1))):
        name, word = plain[position], plain[position].partition(" ")[0]
        if position >= first:
            close = process.extract(name, plain[:position], scorer=fuzz.token_sort_ratio, score_cutoff=CLOSE_ENOUGH)
            candidates = [index for _name, _score, index in close]
            candidates += (index for index in by_first_word.get(word[:3], ()) if _shortens(name, plain[index]))
            for index in candidates:
                # "Player 1" and "Player 2" are told apart on purpose.
                if _numbers(name) == _numbers(plain[index]):
                    likely[names[position]] = names[index]
                    break
        by_first_word.setdefault(word[:3], []).append(position)
    return likely


def _plain(name: str) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", anyascii(name).lower()))


def _shortens(one: str, other: str) -> bool:
    """As "Rob" and "Rob K." do "Robert Kim"."""
    short, long = sorted((one, other), key=len)
    words = zip(short.split(), long.split(), strict=False)
    return len(short) >= 3 and all(whole.startswith(start) for start, whole in words)


def _numbers(name: str) -> list[str]:
    return re.findall(r"\d+", name)
