"""How typed names are tidied, compared and turned into slugs."""

import unicodedata
from collections.abc import Container

from anyascii import anyascii
from django.core.exceptions import ValidationError
from django.utils.text import slugify
from django.utils.translation import gettext as _

NAME_LENGTH = 120
SLUG_LENGTH = 60
# Zero-width space, word joiner, byte order mark, soft hyphen and direction marks: pasted along, never meant.
INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad\u200e\u200f"))


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name.translate(INVISIBLE)).split())


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing or Unicode form.

    Computed here because SQLite, and PostgreSQL in the C locale, fold only ASCII.
    """
    return tidy_name(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()))


def clean_name(name: str, field: str = "name") -> str:
    name = tidy_name(name)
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
