import pytest

from config.caches import BoundedMemoryCache, ForgivingRedisCache
from tests.live.servers import Redis

IN_MEMORY = {"STAND_IN": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}


def test_the_least_recently_used_entries_go_when_memory_runs_over():
    cache = BoundedMemoryCache("bounded", {"OPTIONS": {"MAX_BYTES": 2500}})
    cache.set_many({"a": bytes(1000), "b": bytes(1000)})
    cache.get("a")
    cache.set("c", bytes(1000))
    assert set(cache.get_many("abc")) == {"a", "c"}


def test_counting_goes_on_while_redis_is_away():
    with Redis() as redis:
        cache = ForgivingRedisCache(redis.url, {"KEY_PREFIX": "away", **IN_MEMORY})
        cache.set("count", 5)
        assert cache.incr("count") == 6
    with pytest.raises(ValueError, match="not found"):
        cache.incr("count")
    assert cache.add("count", 1)
    assert cache.incr("count") == 2
    assert not cache.is_reachable()


def test_clearing_leaves_what_else_is_in_redis():
    with Redis() as redis:
        ours, theirs = (
            ForgivingRedisCache(redis.url, {"KEY_PREFIX": prefix, **IN_MEMORY}) for prefix in ("ours", "theirs")
        )
        ours.set("key", 1)
        theirs.set("key", 2)
        ours.clear()
        assert (ours.get("key"), theirs.get("key")) == (None, 2)
