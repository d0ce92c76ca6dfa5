"""Finding any part of one person's names in free text, and taking it out."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from typing import Any

import regex
from anyascii import anyascii

from communities.digests import PartDigests
from communities.names import name_key, tidy_name

# A shorter part turns up inside too many other words, and a shorter number anywhere.
DISTINCTIVE_LENGTH = 3
# Chinese and Japanese put no space between words, and Korean none before a particle.
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\u30fc]+")
WORD = regex.compile(rf"(?V1){UNSPACED.pattern}|[[\p{{L}}\p{{M}}\u200c\u200d]--{UNSPACED.pattern[:-1]}]+")
TOKEN = regex.compile(rf"{WORD.pattern}|\d+|\S")
OUTER_PUNCTUATION = regex.compile(r"^\p{P}+|\p{P}+$")
RUSSIAN_ENDING = regex.compile(r"(?<=\p{Cyrillic}{3})[аяйь]$")
STAND_IN = regex.compile(r"anonymous[ -]\d+", regex.IGNORECASE)

Span = tuple[int, int]


def parts_of(name: str) -> set[str]:
    """Its words, also as an address would spell them, and without an ending that changes with the case."""
    key = name_key(name)
    words = {word for word in WORD.findall(key) if len(word) > 1 or UNSPACED.match(word)}
    in_ascii = {word for each in words for word in WORD.findall(anyascii(each).lower().replace("'", ""))}
    others = in_ascii | {OUTER_PUNCTUATION.sub("", each) for each in key.split()}
    parts = words | {RUSSIAN_ENDING.sub("", word) for word in words}
    return (parts | {each for each in others if len(each) >= DISTINCTIVE_LENGTH}) or ({key} - {""})


class Eraser:
    """Replaces each word that holds one of the parts, whatever its case or Unicode form."""

    def __init__(
        self, parts: Collection[str], replacement: str, other_names: Iterable[str], earlier: PartDigests
    ) -> None:
        self.replacement = replacement
        self._parts, self._earlier = parts, earlier
        self._lengths = sorted({*map(len, parts), *earlier.lengths}, reverse=True)
        self._holds_part = cache(self._word_holds_part)
        spared = sorted(filter(self._is_someone_elses, other_names), key=len, reverse=True)
        self._spared = regex.compile(r"(?<!\w)\L<names>(?!\w)", regex.IGNORECASE, names=spared) if spared else None

    def mentions(self, text: str) -> bool:
        return bool(self._spans(text)[1])

    def is_only_of_others(self, text: str) -> bool:
        """Whether all that it finds is inside other players' names, as "Ann" is in "Ann Lee"."""
        return not self._unspared(*self._spans(text))

    def text(self, text: str) -> str:
        """Other players' names stay, unless nothing else would change."""
        tidied, spans = self._spans(text)
        if not spans:
            return text
        pieces, done = [], 0
        for start, end in self._unspared(tidied, spans) or spans:
            if not done or tidied[done:start] not in ("", " ", "-"):
                pieces += [tidied[done:start], self.replacement]
            done = end
        return "".join([*pieces, tidied[done:]])

    def _spans(self, text: str) -> tuple[str, list[Span]]:
        """The text in the form that the spans refer to, and the spans, in order."""
        if not self._earlier.lengths:
            key = name_key(text)
            if not any(part in key for part in self._parts):
                return text, []
        text = tidy_name(unicodedata.normalize("NFKC", text))
        tokens = [token.span() for token in TOKEN.finditer(text)]
        ends = {end for _start, end in tokens}
        spans: list[Span] = []
        for token in tokens:
            for span in self._spans_from(text, token, ends):
                if not spans or span[0] >= spans[-1][1]:
                    spans.append(span)
        return text, _outside(STAND_IN, text, spans)

    def _spans_from(self, text: str, token: Span, token_ends: set[int]) -> Iterator[Span]:
        start, end = token
        if UNSPACED.match(text, start):
            inner = ((at, at + length) for at in range(start, end) for length in self._lengths if at + length <= end)
            yield from (span for span in inner if self._is_part(text[slice(*span)]))
        for length in self._lengths:
            # Such as "R2D2" or an outside id.
            if start + length > end and start + length in token_ends and self._is_part(text[start : start + length]):
                yield start, start + length
        if not UNSPACED.match(text, start) and self._holds_part(text[start:end]):
            yield token

    def _word_holds_part(self, word: str) -> bool:
        key = name_key(word)
        lengths = [] if key.isdecimal() else [length for length in self._lengths if length >= DISTINCTIVE_LENGTH]
        inner = (key[at : at + length] for length in lengths for at in range(len(key) - length + 1))
        return self._is_part(key) or any(map(self._is_part, inner))

    def _is_part(self, text: str) -> bool:
        key = name_key(text)
        return key in self._parts or key in self._earlier

    def _is_someone_elses(self, name: str) -> bool:
        """A name that is nothing but parts of this person's may as well mean them."""
        return self.mentions(name) and not all(map(self._is_part, TOKEN.findall(name)))

    def _unspared(self, text: str, spans: list[Span]) -> list[Span]:
        return _outside(self._spared, text, spans) if self._spared else spans


def map_texts(value: Any, change: Callable[[str], str], under: Collection[str] | None = None) -> Any:
    """Change every string of a JSON value, or only those that lie under one of some keys."""
    if isinstance(value, dict):
        return {key: map_texts(each, change, None if key in (under or ()) else under) for key, each in value.items()}
    if isinstance(value, list):
        return [map_texts(each, change, under) for each in value]
    return change(value) if value and isinstance(value, str) and under is None else value


def _outside(pattern: regex.Pattern[str], text: str, spans: list[Span]) -> list[Span]:
    covered = [found.span() for found in pattern.finditer(text)] if spans else []
    return [span for span in spans if not any(start <= span[0] and span[1] <= end for start, end in covered)]
