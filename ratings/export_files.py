"""Finished exports on their way out. Paused downloads hold only so much of the disk."""

import io
import os
import threading
import time
from typing import IO, ClassVar
from weakref import WeakSet

MAX_UNSENT_BYTES = 1_000_000_000  # in each process
MAX_UNSENT_FILES = 200


class UnsentFile(io.BufferedIOBase):
    """Takes over a temporary file. To make room for it, the downloads that have been paused longest are cut off."""

    _open: ClassVar[WeakSet["UnsentFile"]] = WeakSet()
    _lock = threading.Lock()

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.size, self._read_at = file, file.seek(0, os.SEEK_END), time.monotonic()
        file.seek(0)
        with self._lock:
            others = sorted((each for each in self._open if not each._file.closed), key=lambda each: each._read_at)
            while others and (
                len(others) >= MAX_UNSENT_FILES or self.size + sum(each.size for each in others) > MAX_UNSENT_BYTES
            ):
                others.pop(0)._file.close()
            self._open.add(self)

    def read(self, size: int | None = -1) -> bytes:
        self._read_at = time.monotonic()
        try:
            return self._file.read(-1 if size is None else size)
        except ValueError:
            raise ConnectionAbortedError("A paused download was cut off, to make room for others.") from None

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def close(self) -> None:
        self._file.close()
        super().close()
