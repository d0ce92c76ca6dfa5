from django.utils.translation import gettext

from ratings.systems.parameters import Phrase


def translated(phrase: Phrase) -> str:
    """A rating system's words in the reader's language."""
    return gettext(phrase.text) % phrase.values
