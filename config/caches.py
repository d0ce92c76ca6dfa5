"""The cache backends: Redis that may be away, files that processes share, and memory that cannot grow without end."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.cache.backends.filebased import FileBasedCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from django.utils.module_loading import import_string

logger = logging.getLogger(__name__)

RETRY_SECONDS = 5
_away_until: dict[str, float] = {}  # by server; Django gives each thread a cache object of its own


def _forgiving(operation: str) -> Callable[..., Any]:
    def method(self: "ForgivingRedisCache", *args: Any, **kwargs: Any) -> Any:
        from redis import RedisError  # only sites with Redis pay for the import

        if time.monotonic() >= _away_until.get(self.server, 0):
            try:
                return getattr(RedisCache, operation)(self, *args, **kwargs)
            except RedisError as error:
                logger.warning("Redis is away, so rate limits are counted on this machine: %s", error)
                _away_until[self.server] = time.monotonic() + RETRY_SECONDS
        return getattr(self.stand_in, operation)(*args, **kwargs)

    return method


class ForgivingRedisCache(RedisCache):
    """Uses its `STAND_IN` cache while Redis is away, so that logging in goes on and stays rate-limited."""

    _cache: Any

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(server, params)
        stand_in = params["STAND_IN"]
        self.stand_in = import_string(stand_in["BACKEND"])(stand_in.get("LOCATION", ""), stand_in)
        self.server = server

    add = _forgiving("add")
    get = _forgiving("get")
    set = _forgiving("set")
    touch = _forgiving("touch")
    delete = _forgiving("delete")
    has_key = _forgiving("has_key")
    incr = _forgiving("incr")
    get_many = _forgiving("get_many")
    set_many = _forgiving("set_many")
    delete_many = _forgiving("delete_many")

    @property
    def _client(self) -> Any:
        return self._cache.get_client(write=True)

    def clear(self) -> None:
        """Only this cache's keys: Django would flush the whole database, Celery's queue included."""
        self.stand_in.clear()
        for key in self._client.scan_iter(f"{self.key_prefix}:*"):
            self._client.delete(key)

    def is_reachable(self) -> bool:
        from redis import RedisError

        try:
            return self._client.ping()
        except RedisError:
            return False


class SharedFileCache(FileBasedCache):
    """django-allauth locks a count with `add`, which Django's backend lets two processes win at once."""

    _dir: str

    def add(self, *args: Any, **kwargs: Any) -> bool:
        from filelock import FileLock  # slow to import, and only signing in needs it

        with FileLock(Path(self._dir) / "lock"):
            return super().add(*args, **kwargs)

    def _cull(self) -> None:
        """What has expired goes first. Django drops files at random, which would lift lockouts."""
        if len(names := self._list_cache_files()) >= self._max_entries:  # type: ignore[attr-defined]
            for name in names:
                with suppress(FileNotFoundError), Path(name).open("rb") as file:
                    self._is_expired(file)  # type: ignore[attr-defined]
            super()._cull()  # type: ignore[misc]


class BoundedMemoryCache(LocMemCache):
    """Drops the least recently used entries once they take more than `MAX_BYTES` together."""

    _cache: Any
    _expire_info: dict[str, float | None]

    def __init__(self, name: str, params: dict[str, Any]) -> None:
        super().__init__(name, params)
        self.max_bytes = params["OPTIONS"]["MAX_BYTES"]

    def _set(self, *args: Any, **kwargs: Any) -> None:
        super()._set(*args, **kwargs)  # type: ignore[misc]
        excess = sum(map(len, self._cache.values())) - self.max_bytes
        while excess > 0:
            key, pickled = self._cache.popitem()
            del self._expire_info[key]
            excess -= len(pickled)
