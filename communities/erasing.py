"""Taking one person's names out of free text."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from typing import Any

from communities.names import name_key, tidy_name

# A shorter name turns up inside too many other words, and a shorter outside id is too like any number.
DISTINCTIVE_LENGTH = 3


class Eraser:
    """Replaces whole words, whatever their case, spacing or Unicode form. Erasing "Ann" spares player "Ann Lee"."""

    def __init__(self, names: Iterable[str], replacement: str, other_keys: Iterable[str] = ()) -> None:
        self.replacement = replacement
        self._keys = {name_key(name) for name in names} - {""}
        longer = set(filter(self._is_inside, other_keys))
        longest_first = sorted(self._keys | longer | {name_key(replacement)}, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_as_word, longest_first)), re.IGNORECASE)

    def mentions(self, text: str) -> bool:
        return not self._keys.isdisjoint(self._pattern.findall(name_key(text)))

    def text(self, text: str, *, is_about_them: bool = False) -> str:
        """In text about the person, a name inside a longer word ("TeamAda", "Ивана") costs the whole text."""
        if not self._is_inside(name_key(text)):
            return text
        if self.mentions(text):
            text = self._pattern.sub(self._replace, tidy_name(unicodedata.normalize("NFKC", text)))
        if self.mentions(text):
            # Only folding makes "Straße" equal to "STRASSE".
            text = self._pattern.sub(self._replace, name_key(text))
        if is_about_them:
            rest = self._pattern.sub("", name_key(text))
            if any(len(key) >= DISTINCTIVE_LENGTH and key in rest for key in self._keys):
                return self.replacement
        return text

    def json(self, value: Any, under: Collection[str] | None = None, *, is_about_them: bool = False) -> Any:
        """Erase in every string of a JSON value, or only in those that lie under one of some keys."""
        if isinstance(value, dict):
            return {
                key: self.json(each, None if key in (under or ()) else under, is_about_them=is_about_them)
                for key, each in value.items()
            }
        if isinstance(value, list):
            return [self.json(each, under, is_about_them=is_about_them) for each in value]
        if value and isinstance(value, str) and under is None:
            return self.text(value, is_about_them=is_about_them)
        return value

    def _is_inside(self, folded: str) -> bool:
        return any(key in folded for key in self._keys)

    def _replace(self, found: re.Match[str]) -> str:
        return self.replacement if name_key(found[0]) in self._keys else found[0]


def _as_word(key: str) -> str:
    before = r"(?<![^\W_])" if _is_spaced(key[0]) else ""
    after = r"(?![^\W_])" if _is_spaced(key[-1]) else ""
    return before + re.escape(key) + after


def _is_spaced(character: str) -> bool:
    """Chinese and Japanese put no space between words."""
    return character.isalnum() and unicodedata.east_asian_width(character) != "W"
