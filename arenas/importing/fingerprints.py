"""Recognising a match that a file has brought before, whatever has become of it on the site since."""

import re
from collections import defaultdict
from collections.abc import Collection
from hashlib import blake2b
from typing import NamedTuple

from arenas.importing.later_work import among
from arenas.models.imports import Fingerprint
from arenas.readers.records import SHEET, Memo, Reading, Record
from communities.models import Community
from communities.names import spelling_key


class Print(NamedTuple):
    key: int
    source: str
    match_id: int | None = None
    version: int | None = None
    revised: str = ""
    corrected: bool = False


class Fingerprints:
    """A print is taken of names as the file has them, so merging or renaming a player leaves it as it was."""

    def __init__(self, community: Community) -> None:
        self._key = Memo(spelling_key)
        self._known: dict[int, list[Print]] = defaultdict(list)
        self._met: dict[int, int] = {}
        self._replaced: dict[int | None, int] = {}  # the corrections that this file has
        self._batches: dict[int, int] = {}  # by match, for those from sheets
        self._corrections: dict[int | None, int] = {}  # by match: the key of the row that last corrected it
        self._undeleted: set[int] = set()  # of those matches
        stored = Fingerprint.objects.filter(batch__community=community.pk or 0).order_by("id")
        for batch_id, *fields in stored.values_list("batch", *Print._fields).iterator(20_000):
            each = Print._make(fields)
            if each.source == SHEET and each.match_id in self._batches:
                self._corrections[each.match_id] = each.key
                if each in self._known.get(each.key, ()):
                    continue  # corrected back to what it was
            elif each.source == SHEET and each.match_id:
                self._batches[each.match_id] = batch_id
            self.add(each)
        if self._corrections:
            left = community.matches.filter(id__in=among(self._corrections)).values_list("id", flat=True)
            self._undeleted = set(left)

    def begin_file(self, reading: Reading) -> None:
        """Beside a corrected row, one like its old version is another match."""
        self._met = {}
        keys = {self.take(each, SHEET).key for each in reading.records} if self._corrections else set()
        self._replaced = {match_id: key for match_id, key in self._corrections.items() if key in keys}

    def take(self, record: Record, source: str) -> Print:
        key = self._key
        seats = [
            f"{outside_id or key[name]}\t{key[team]}\t{score}\t{place}"
            for name, team, score, place, outside_id in record.entries
        ]
        seats.sort()
        flags = record.forfeit, record.friendly, record.outside_id and record.low_wins
        content = _digest(f"{record.when}\n{key[record.game]}\n{record.reference}\n{flags}\n" + "\n".join(seats))
        if record.outside_id:
            return Print(_digest(record.outside_id), source, None, content, re.sub(r"[^0-9]", "", record.revised)[:32])
        return Print(content, source)

    def earlier(self, new: Print) -> Print | None:
        """Equal rows of one file are different matches: the second is known only if two were imported."""
        known = self._known.get(new.key)
        if not known or new.version is not None:
            return known[-1] if known else None
        if self._corrections:
            known = [each for each in known if self._replaced.get(each.match_id, each.key) == each.key]
            known.sort(key=self.is_outdated)
        count = self._met[new.key] = self._met.get(new.key, 0) + 1
        return known[count - 1] if count <= len(known) else None

    def is_outdated(self, earlier: Print) -> bool:
        """Whether another row has since corrected its match."""
        return earlier.match_id in self._undeleted and self._corrections[earlier.match_id] != earlier.key

    def add(self, new: Print) -> None:
        self._known[new.key].append(new)

    def of_play(self, outside_id: str) -> Print | None:
        known = self._known.get(_digest(outside_id))
        return known[-1] if known else None

    def absent(self, present: Collection[object]) -> list[list[int]]:
        """For each import of sheets, oldest first, its matches that are not among those present."""
        by_batch = defaultdict(list)
        for match_id, batch in self._batches.items():
            if match_id not in present:
                by_batch[batch].append(match_id)
        return list(by_batch.values())

    def gaps(self, present: Collection[object], imports: Collection[int]) -> dict[int, int]:
        """For each absent match that came with those present or in these imports, the last present before it, or 0."""
        batches = {*imports, *(batch for match_id, batch in self._batches.items() if match_id in present)}
        gaps, last = {}, 0
        for match_id in sorted(each for each, batch in self._batches.items() if batch in batches):
            if match_id in present:
                last = match_id
            else:
                gaps[match_id] = last
        return gaps

    def sources(self) -> dict[int | None, str]:
        """By match."""
        return {each.match_id: each.source for prints in self._known.values() for each in prints}


def _digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)
