"""How typed names are tidied, compared, sorted and turned into slugs."""

import unicodedata
from collections.abc import Container, Mapping
from typing import TypeVar

import regex
from anyascii import anyascii
from django.core.exceptions import ValidationError
from django.utils.text import slugify
from django.utils.translation import gettext as _

from communities.collation import LazyCollator

T = TypeVar("T")

NAME_LENGTH = 120
SLUG_LENGTH = 60
COLLATOR = LazyCollator()
MAX_SORT_WEIGHTS = 200  # PostgreSQL cannot index much more.
NO_ACCENT = 0x20  # the collation's second-level weight of a plain letter
# Joins a taken key to a spelling. No name holds it.
LOOKALIKE_MARK = "\t"

# Zero-width space, word joiner, byte order mark, soft hyphen and direction marks: pasted along, never meant.
NEVER_MEANT = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad\u200e\u200f"))
# The Hangul fillers and the empty Braille cell look like spaces.
BLANKS = dict.fromkeys(map(ord, "\u115f\u1160\u3164\uffa0\u2800"), " ")
IN_EMOJI = r"""
    (?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?) \u200d (?=\p{Extended_Pictographic})
    | (?<=\U0001f3f4) [\U000e0020-\U000e007e]+ \U000e007f
"""
JOINING_LETTER = r"[\p{Arabic}\p{Syriac}\p{Mongolian}\p{Nko}]"
SHAPING = rf"""
    (?<={JOINING_LETTER}\p{{M}}*) [\u200c\u200d] (?={JOINING_LETTER})
    | (?<=\p{{ccc=Virama}}) [\u200c\u200d] | [\u200c\u200d] (?=\p{{ccc=Virama}})
    | (?<=[\p{{Extended_Pictographic}}\p{{Han}}\p{{Mongolian}}]) \p{{Variation_Selector}} | \ufe0f (?=\u20e3)
"""
# Group 1 is what stays. Shaping changes how a name is drawn, but not whose it is.
INVISIBLE_IN_NAME = regex.compile(rf"({IN_EMOJI} | {SHAPING}) | \p{{Default_Ignorable_Code_Point}}", regex.VERBOSE)
INVISIBLE_IN_KEY = regex.compile(rf"({IN_EMOJI}) | \p{{Default_Ignorable_Code_Point}}", regex.VERBOSE)
# What capitals do not show: which i a Turkish name has, and where a Greek one is stressed.
LOST_IN_CAPITALS = regex.compile(r"(?<=i\p{M}*)\u0307|(?<=\p{Greek}\p{M}*)\u0301")


def tidy_name(name: str) -> str:
    """With single spaces, and no invisible characters but those that shape an emoji or a script such as Persian."""
    if not name.isascii():
        name = INVISIBLE_IN_NAME.sub(r"\1", name.translate(NEVER_MEANT | BLANKS))
    return _squeezed(name)


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing, invisible characters or Unicode form.

    Computed here because SQLite, and PostgreSQL in the C locale, fold only ASCII.
    """
    if name.isascii():
        return " ".join(name.lower().split())
    visible = INVISIBLE_IN_KEY.sub(r"\1", spelling_key(name).translate(BLANKS))
    letters = unicodedata.normalize("NFD", visible).replace("\u0131", "i")
    return _squeezed(LOST_IN_CAPITALS.sub("", letters))


def spelling_key(name: str) -> str:
    """Finer than `name_key`: release 1.0.0's key, which stored digests depend on. It must never change."""
    return _squeezed(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()))


def name_keys(name: str) -> tuple[str, str]:
    """The keys that a name can be stored under, in the order to try them.

    Release 1.0.0 let "Demirok" and "DEMİROK" be two players. The later of such lookalikes has the first kind of key.
    """
    key = name_key(name)
    return f"{key}{LOOKALIKE_MARK}{spelling_key(name)}", key


def find_by_name(by_key: Mapping[str, T], name: str) -> T | None:
    return next((by_key[key] for key in name_keys(name) if key in by_key), None)


def sort_key(name: str) -> str:
    """Sorts as a dictionary would. It is all digits, so that no database's own collation has a say."""
    weights = COLLATOR.sort_key(name_key(name))
    letters_end = weights.index(0)
    kept = list(weights[: weights.index(0, letters_end + 1)])
    while kept and kept[-1] in (0, NO_ACCENT):
        kept.pop()
    return "".join(f"{weight:05d}" for weight in kept[:MAX_SORT_WEIGHTS])


def clean_name(name: str, field: str = "name") -> str:
    return clean_stored_name(tidy_name(name) if name_key(name) else "", field)


def clean_stored_name(name: str, field: str = "name") -> str:
    """For a name from an archive, where an invisible character may be all that tells two players apart."""
    name = _squeezed(name)
    if not name:
        raise ValidationError({field: _("Enter a name.")})
    if len(name) > NAME_LENGTH:
        raise ValidationError({field: _("A name has at most %(limit)d characters.") % {"limit": NAME_LENGTH}})
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise ValidationError({field: _("A name cannot contain control characters.")})
    return name


def free_slug(name: str, taken: Container[str], fallback: str) -> str:
    """An ASCII slug for a name in any script, numbered if it is taken."""
    stem = slugify(anyascii(name))[: SLUG_LENGTH - 6].strip("-_") or fallback
    slug, number = stem, 1
    while slug in taken:
        number += 1
        slug = f"{stem}-{number}"
    return slug


def _squeezed(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name.translate(NEVER_MEANT)).split())
