"""Which encoding a text file is in."""

import re
from itertools import islice
from string import ascii_letters

import chardet
from django.utils.translation import gettext as _

from arenas.readers.records import Reading, UnreadableError
from communities.names import name_key

# What spreadsheets save in. On a few names, the rarer encodings would win by chance.
CODE_PAGES = "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1257", "cp932", "cp949", "gb18030"
ENCODINGS = "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", *CODE_PAGES
# On a few names, the right code page can have as little as a quarter of the favourite's confidence.
STILL_LIKELY = 0.2
FROM_FIRST_ACCENT = re.compile(rb"[\x80-\xff][@-{\x80-\xff]*")
SAMPLE_WORDS = 20_000


def first_text(content: bytes, encoding: str, size: int) -> str:
    """Enough to tell the format by, for which any code page will do."""
    return decode(content[:size], encoding or _detected(content, size), "ignore")


def encoding_of(content: bytes, known_words: frozenset[str], reading: Reading) -> str:
    """Refuses if likely code pages read its names differently, unless one of them gives names that are known."""
    detected = _detected(content, len(content) + 1)
    if not detected or _is_sure(detected) or not (words := _accented_words(content)):
        return detected
    best = _plausible(words, known_words)
    if len(best) > 1:
        telling = max(zip(*best.values(), strict=True), key=lambda spellings: len(set(spellings)))
        reading.encodings = {encoding: word[:40] for encoding, word in zip(best, telling, strict=True)}
        shown = ", ".join(f"“{word}” ({encoding})" for encoding, word in reading.encodings.items())
        message = _("The file does not say its encoding. Which of these is right: %(readings)s?")
        raise UnreadableError(message % {"readings": shown}, option="encoding")
    encoding = next(iter(best), detected)
    reading.note(_("The encoding is a guess. Check that the names look right."), 0, encoding, "encoding")
    return encoding


def is_unicode(content: bytes) -> bool:
    return _is_sure(_detected(content, len(content) + 1))


def decode(content: bytes, encoding: str, errors: str = "strict") -> str:
    try:
        return content.decode(encoding, errors).removeprefix("\ufeff")
    except (LookupError, ValueError):
        raise UnreadableError(_("This is not text, or it is in another encoding."), option="encoding") from None


def _is_sure(encoding: str) -> bool:
    return encoding.lower().startswith(("utf", "ascii"))


def _detected(content: bytes, size: int) -> str:
    return chardet.detect(content, max_bytes=size, include_encodings=ENCODINGS)["encoding"] or ""


def _accented_words(content: bytes) -> list[bytes]:
    """Each once. Headers, dates and repeated names would only mislead the library about the language."""
    words: dict[bytes, None] = {}
    for found in islice(FROM_FIRST_ACCENT.finditer(content), SAMPLE_WORDS):
        before = content[max(found.start() - 40, 0) : found.start()]
        words[before[len(before.rstrip(ascii_letters.encode())) :] + found[0]] = None
    return list(words)


def _plausible(words: list[bytes], known_words: frozenset[str]) -> dict[str, tuple[str, ...]]:
    """The words by code page, likeliest first. Of those that read them alike, the first stands for all."""
    guesses = chardet.detect_all(b" ".join(words), ignore_threshold=True, include_encodings=CODE_PAGES)
    readings: dict[tuple[str, ...], str] = {}
    likely = set()
    for guess in guesses:
        if encoding := guess["encoding"]:
            read = tuple(word.decode(encoding, "replace") for word in words)
            readings.setdefault(read, encoding)
            if guess["confidence"] >= STILL_LIKELY * guesses[0]["confidence"]:
                likely.add(read)
    known = {read: sum(name_key(word) in known_words for word in read) for read in readings}
    familiar = {read for read, count in known.items() if count == max(known.values())}
    # Familiar names that are unlikely may have been garbled before.
    wanted = likely & familiar or likely | familiar
    return {encoding: read for read, encoding in readings.items() if read in wanted}
