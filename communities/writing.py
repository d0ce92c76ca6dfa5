"""The one way to change a community: in a transaction, holding its lock."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction

from communities.database import execute
from communities.locks import TAKE_LOCK, with_lock_timeout

Finisher = TypeVar("Finisher", bound=Callable[[], None])


class CommunityDeletedError(ObjectDoesNotExist):
    """It went while this write waited for its lock."""


def new_revision() -> str:
    return secrets.token_hex(8)


@dataclass
class Write:
    community_id: int
    finishers: dict[Callable[[int], Any], Any] = field(default_factory=dict)
    afterwards: list[Callable[[], None]] = field(default_factory=list)  # run once the lock is released

    def finisher(self, kind: Callable[[int], Finisher]) -> Finisher:
        """This write's one instance of `kind`, which is called just before the write commits."""
        if kind not in self.finishers:
            self.finishers[kind] = kind(self.community_id)
        return self.finishers[kind]

    def finish(self) -> None:
        while self.finishers:
            self.finishers.popitem()[1]()


_open_writes: ContextVar[tuple[Write, ...]] = ContextVar("open_writes", default=())


@contextmanager
def writing(community_id: int) -> Iterator[Write]:
    """Lock the community, renew its revision, and settle once when the outermost block ends.

    Inner blocks add no savepoint: to carry on after a failed inner write, wrap it in `atomic()`.
    """
    for write in _open_writes.get():
        if write.community_id == community_id:
            yield write
            return
    write = Write(community_id)
    token = _open_writes.set((*_open_writes.get(), write))
    try:
        with transaction.atomic():
            lock = f"{TAKE_LOCK} %s WHERE id = %s AND {with_lock_timeout()}"
            if not execute(lock, [new_revision(), community_id]):
                raise CommunityDeletedError
            yield write
            write.finish()
            # Callbacks that run on commit must open a write of their own.
            _open_writes.set(_open_writes.get()[:-1])
    finally:
        _open_writes.reset(token)
    for action in write.afterwards:
        action()
