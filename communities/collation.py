"""The Unicode Collation Algorithm, with its table read only as far as it is needed."""

import re
import unicodedata
from pathlib import Path
from threading import Lock

from pyuca.collator import COLL_ELEMENT_PATTERN, Collator_9_0_0
from pyuca.utils import hexstrings2int


class LazyCollator(Collator_9_0_0):
    """Reads 4,096 code points at a time. The whole table would cost each process 11 MB, and some write 0.1 s."""

    def load(self, filename: str) -> None:
        self._path, self._lock = Path(filename), Lock()
        self._blocks: set[int] = set()

    def sort_key(self, string: str) -> tuple[int, ...]:
        blocks = {ord(character) >> 12 for character in unicodedata.normalize("NFD", string)}
        with self._lock:
            for block in blocks - self._blocks:
                self._load_block(block)
        return super().sort_key(string)

    def _load_block(self, block: int) -> None:
        """A line reads `0438 0306 ; [.208D.0020.0002] # CYRILLIC SMALL LETTER SHORT I`."""
        for characters, elements in re.findall(rf"\n({block:X}\w\w\w .*?);(.*?)#", self._path.read_text("utf-8")):
            weights = list(map(hexstrings2int, COLL_ELEMENT_PATTERN.findall(elements)))
            self.table.add(hexstrings2int(characters.split()), weights)
        self._blocks.add(block)
