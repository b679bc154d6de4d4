"""A model server that hangs must not cost every message its whole deadline."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.cache import caches

from cadau.errors import ModelFailed

REST_SECONDS = 30


@contextmanager
def unless_hanging(purpose: str, deadline: float) -> Iterator[None]:
    """After a call has failed by running out of time, fail the next ones at once for a while."""
    key = f"hanging:{purpose}"
    if cause := caches["local"].get(key):
        raise ModelFailed(cause)
    began = time.monotonic()
    try:
        yield
    except ModelFailed as failure:
        if time.monotonic() - began > 0.9 * deadline:
            caches["local"].set(key, str(failure), REST_SECONDS)
        raise
