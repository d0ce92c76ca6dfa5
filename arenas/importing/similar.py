"""Names that may be one person's, or one game's, spelled two ways."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from anyascii import anyascii
from rapidfuzz import fuzz, process

CLOSE_ENOUGH = 86  # percent
MOST_COMPARISONS = 1_000_000


def likely_duplicates(new: Sequence[str], existing: Iterable[str]) -> dict[str, str]:
    """For each new name that has one, a like name that is here already or comes before it."""
    # Only names with the same numbers are compared: "Player 1" and "Player 2" are told apart on purpose.
    groups: dict[tuple, dict[str, str]] = defaultdict(dict)
    likely, compared, is_new = {}, 0, set(new)
    for name in [*existing, *new] if new else ():
        plain = " ".join(re.findall(r"[a-z0-9]+", anyascii(name).lower()))
        earlier = groups[tuple(re.findall(r"\d+", plain))]
        if name in is_new and plain and compared < MOST_COMPARISONS:
            compared += len(earlier)
            close = process.extractOne(plain, earlier, scorer=fuzz.token_sort_ratio, score_cutoff=CLOSE_ENOUGH)
            shortened = (other for other, text in earlier.items() if text[:3] == plain[:3] and _shortens(plain, text))
            if like := close[2] if close else next(shortened, ""):
                likely[name] = like
        earlier[name] = plain
    return likely


def _shortens(one: str, other: str) -> bool:
    """As "Rob" and "Rob K." do "Robert Kim"."""
    short, long = sorted((one, other), key=len)
    words = zip(short.split(), long.split(), strict=False)
    return len(short) >= 3 and all(whole.startswith(start) for start, whole in words)
