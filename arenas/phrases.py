from django.utils.formats import localize
from django.utils.translation import gettext

from ratings.systems.parameters import Phrase


def translated(phrase: Phrase) -> str:
    """A rating system's words, and its fractions, in the reader's language."""
    values = {name: localize(value) if isinstance(value, float) else value for name, value in phrase.values.items()}
    return gettext(phrase.text) % values
