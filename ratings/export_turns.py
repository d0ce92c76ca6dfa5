"""Taking turns at long exports, which are built inside a request, so that pages always find a free thread."""

import threading
import time
import weakref
from collections.abc import Callable

from communities.permissions import NO_ROLE, Actor

FEW_MATCHES = 1000  # an export of no more than these needs no turn
RETRY_SECONDS = 60


class BusyError(Exception):
    """Another long export has the turn."""


class Lane:
    """One export at a time in this process, from its first query until its last byte is sent."""

    def __init__(self, rest: float) -> None:
        self._rest = rest  # after an export, as a multiple of the processor time that it took
        self._lock, self._open_at = threading.Lock(), 0.0

    def enter(self, holder: object) -> Callable[[], object]:
        """Returns what ends the turn. It ends once, and at the latest when `holder` is dropped."""
        if time.monotonic() < self._open_at or not self._lock.acquire(blocking=False):
            raise BusyError
        return weakref.finalize(holder, self._lock.release)

    def rest_after(self, seconds: float) -> None:
        self._open_at = time.monotonic() + seconds * self._rest


# Strangers cannot keep members waiting, nor take more than a fifth of a process's time.
MEMBERS, STRANGERS = Lane(rest=0), Lane(rest=4)


def lane_for(actor: Actor) -> Lane | None:
    if not actor.community.matches.order_by()[FEW_MATCHES:].exists():
        return None
    return MEMBERS if actor.role > NO_ROLE else STRANGERS
