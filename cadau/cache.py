"""The cache that processes share. While Redis is down, each falls back on its own memory, so limits still apply."""

import logging
import time
from functools import cache, cached_property
from typing import Any

import redis
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache, RedisCacheClient
from redis.backoff import NoBackoff
from redis.retry import Retry

logger = logging.getLogger(__name__)

RETRY_AFTER_SECONDS = 3


@cache
def client(url: str) -> RedisCacheClient:
    """One for all threads. Its one retry replaces a connection that a restart of Redis has closed."""
    return RedisCacheClient([url], socket_timeout=1, socket_connect_timeout=1, retry=Retry(NoBackoff(), 1))


def _or_locally(name: str) -> Any:
    def method(self: "SharedCache", *arguments: Any, **options: Any) -> Any:
        if time.monotonic() >= SharedCache.down_until:
            try:
                return getattr(RedisCache, name)(self, *arguments, **options)
            except redis.RedisError as error:
                SharedCache.down_until = time.monotonic() + RETRY_AFTER_SECONDS
                logger.warning("Redis cannot be used (%s). Each process counts for itself.", type(error).__name__)
        return getattr(self.local, name)(*arguments, **options)

    return method


class SharedCache(RedisCache):
    down_until = 0.0

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(server, params)
        self.url = server
        self.local = LocMemCache("fallback", params)

    @cached_property
    def _cache(self) -> RedisCacheClient:
        return client(self.url)

    add = _or_locally("add")
    get = _or_locally("get")
    set = _or_locally("set")
    touch = _or_locally("touch")
    delete = _or_locally("delete")
    has_key = _or_locally("has_key")
    incr = _or_locally("incr")
    get_many = _or_locally("get_many")
    set_many = _or_locally("set_many")
    delete_many = _or_locally("delete_many")
    clear = _or_locally("clear")
