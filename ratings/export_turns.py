"""Taking turns at long exports, which are built inside a request, so that pages always find a free thread."""

import math
import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from communities.permissions import NO_ROLE, Actor

MAX_TURNS = 3  # of a lane
MAX_TURNS_PER_COMMUNITY = 2
RETRY_SECONDS = 60


class BusyError(Exception):
    """No turn is free."""


@dataclass
class Turn:
    community_id: int
    caller: Hashable
    ends_at: float = math.inf


class Lane:
    """The exports that this process is building. No one caller or community can fill it."""

    def __init__(self, rest: float) -> None:
        self._rest = rest  # after an export, as a multiple of the processor time that it took
        self._lock = threading.Lock()
        self._turns: list[Turn] = []

    @contextmanager
    def turn(self, community_id: int, caller: Hashable) -> Iterator[None]:
        with self._lock:
            self._turns = turns = [each for each in self._turns if each.ends_at > time.monotonic()]
            if (
                len(turns) >= MAX_TURNS
                or sum(each.community_id == community_id for each in turns) >= MAX_TURNS_PER_COMMUNITY
                or any(each.caller == caller for each in turns)
            ):
                raise BusyError
            turns.append(turn := Turn(community_id, caller))
        started = time.thread_time()
        try:
            yield
        finally:
            turn.ends_at = time.monotonic() + (time.thread_time() - started) * self._rest


# Strangers cannot keep members waiting, and none takes more than a fifth of a process's time.
MEMBERS, STRANGERS = Lane(rest=0), Lane(rest=4)


def turn_for(actor: Actor, address: str) -> AbstractContextManager[None]:
    """Entering it raises `BusyError` if there is none."""
    if actor.role == NO_ROLE:
        return STRANGERS.turn(actor.community.pk, address)
    return MEMBERS.turn(actor.community.pk, (actor.user_id, None if actor.user_id else actor.token_id))
