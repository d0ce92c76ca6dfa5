"""Names that may be one person's, or one game's, spelled two ways."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from anyascii import anyascii
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

CLOSE_ENOUGH = 80  # percent
MOST_COMPARISONS = 1_000_000


def likely_duplicates(
    new: Sequence[str], existing: Iterable[str], have_met: Callable[[str, str], bool] = lambda one, other: False
) -> dict[str, str]:
    """For each new name that has one, a like name that is here already or comes before it."""
    # Only names with the same numbers are compared: "Player 1" and "Player 2" are told apart on purpose.
    groups: dict[tuple, dict[str, str]] = defaultdict(dict)
    likely, compared, is_new = {}, 0, set(new)
    for name in [*existing, *new] if new else ():
        plain = " ".join(re.findall(r"[a-z0-9]+", anyascii(name).lower()))
        earlier = groups[tuple(re.findall(r"\d+", plain))]
        if name in is_new and plain and compared < MOST_COMPARISONS:
            compared += len(earlier)
            close = process.extract(plain, earlier, scorer=fuzz.token_sort_ratio, score_cutoff=CLOSE_ENOUGH)
            mistyped = (other for text, _score, other in close if _is_one_slip(plain, text))
            shortened = (other for other, text in earlier.items() if text[:3] == plain[:3] and _shortens(plain, text))
            if like := next((other for other in chain(mistyped, shortened) if not have_met(name, other)), ""):
                likely[name] = like
        earlier[name] = plain
    return likely


def _is_one_slip(one: str, other: str) -> bool:
    """One letter added, dropped, changed or swapped, whatever the order of the words."""
    one, other = (" ".join(sorted(name.split())) for name in (one, other))
    # "Anna K" and "Anna M", like "Maria" and "Marta", are two people.
    changed = set(one.split()) ^ set(other.split())
    is_substituted = len(one) == len(other) and sorted(one) != sorted(other)
    return OSA.distance(one, other) <= 1 and not (is_substituted and min(map(len, changed)) < 6)


def _shortens(one: str, other: str) -> bool:
    """As "Rob" and "Rob K." do "Robert Kim"."""
    short, long = sorted((one, other), key=len)
    words = zip(short.split(), long.split(), strict=False)
    has_no_more_words = short.count(" ") <= long.count(" ")
    return len(short) >= 3 and has_no_more_words and all(whole.startswith(start) for start, whole in words)
