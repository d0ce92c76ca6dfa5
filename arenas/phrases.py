from django.utils.formats import localize
from django.utils.translation import gettext

from ratings.systems.parameters import Phrase


def translated(phrase: Phrase) -> str:
    """A rating system's words, and its fractions, in the reader's language."""
    return gettext(phrase.text) % {name: _localised(value) for name, value in phrase.values.items()}


def _localised(value: object) -> object:
    if isinstance(value, Phrase):
        return translated(value)
    return localize(value) if isinstance(value, float) else value
