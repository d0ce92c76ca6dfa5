"""How text goes into what identifies an imported match."""

import unicodedata

UNSEEN = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad\u200e\u200f"))


def identity_key(text: str) -> str:
    """Like `name_key`, but never to change: its digests are stored, and a match with a new one is imported again."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(unicodedata.normalize("NFC", folded.translate(UNSEEN)).split())
