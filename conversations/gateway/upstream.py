"""Forwarding a request to the model server, and its answer back, byte for byte and as it arrives."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import Any

import httpx2
from django.http import HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _

from cadau.api.openai_errors import error_body
from cadau.database import release_connection
from cadau.errors import Invalid, ModelFailed, Unavailable
from cadau.llm import Endpoint, Usage, wire
from cadau.llm.chat import usage_of
from cadau.llm.endpoint import estimate_tokens

# As long as OpenAI's own clients wait. A reply that is not streamed is silent until it is whole.
SILENCE_SECONDS = 600
# Each holds one of the server's threads, and pages need some too.
MOST_AT_ONCE = 128
PASSED_HEADERS = ("content-type", "retry-after", "x-ratelimit-", "x-should-retry")
# A shorter one is a stand-in, such as "none", that an error may well contain for other reasons.
SHORTEST_KEY = 8

_room = threading.BoundedSemaphore(MOST_AT_ONCE)


def forward(endpoint: Endpoint, body: dict[str, Any], on_usage: Callable[[Usage], None]) -> HttpResponseBase:
    if not _room.acquire(blocking=False):
        raise Unavailable(_("Too many replies are being written right now. Try again in a moment."))
    with ExitStack() as held:
        held.callback(_room.release)
        release_connection()
        with _named_failures(endpoint):
            upstream = _client().send(_request(endpoint, body), stream=True)
        reply = _Reply(endpoint, upstream)
        if upstream.is_success:
            held.callback(lambda: on_usage(reply.usage(body["messages"])))
        held.callback(upstream.close)
        headers = {name: value for name, value in upstream.headers.items() if name.startswith(PASSED_HEADERS)}
        if not reply.is_stream:
            return HttpResponse(reply.whole(), status=upstream.status_code, headers=headers)
        headers |= {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        return StreamingHttpResponse(_Closing(reply.lines(), held.pop_all().close), headers=headers)


@cache
def _client() -> httpx2.Client:
    timeout = httpx2.Timeout(SILENCE_SECONDS, connect=wire.CONNECT_SECONDS)
    return httpx2.Client(timeout=timeout, limits=httpx2.Limits(max_connections=None), follow_redirects=True)


def _request(endpoint: Endpoint, body: dict[str, Any]) -> httpx2.Request:
    """The model is the operator's choice. Their extra fields are defaults, and a null among them takes one out."""
    fields = {**endpoint.extra_body, **body, "model": endpoint.model}
    kept = {name: value for name, value in fields.items() if endpoint.extra_body.get(name, True) is not None}
    try:
        content = json.dumps(kept)
    except RecursionError:
        raise Invalid(_("The JSON is nested too deeply.")) from None
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {endpoint.key.strip() or 'none'}"}
    return _client().build_request("POST", f"{endpoint.base_url}/chat/completions", content=content, headers=headers)


@contextmanager
def _named_failures(endpoint: Endpoint) -> Iterator[None]:
    try:
        yield
    except httpx2.ReadTimeout:
        message = _("The model server sent nothing for %(seconds)d seconds.")
        raise ModelFailed(message % {"seconds": SILENCE_SECONDS}) from None
    except (httpx2.ReadError, httpx2.RemoteProtocolError, httpx2.DecodingError):
        raise ModelFailed(wire.dropped()) from None
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        # The library's words for a malformed header would quote the key.
        cause = type(error).__name__ if isinstance(error, httpx2.LocalProtocolError) else str(error)
        message = _("The model server could not be reached: %(cause)s")
        raise ModelFailed(message % {"cause": wire.quote_error(cause, endpoint)}) from None


class _Reply:
    def __init__(self, endpoint: Endpoint, upstream: httpx2.Response) -> None:
        self.endpoint, self.upstream = endpoint, upstream
        self.is_stream = upstream.is_success and "text/event-stream" in upstream.headers.get("Content-Type", "")
        self.received = bytearray()

    def whole(self) -> bytes:
        content, key = b"".join(self._pieces()), self.endpoint.key.strip()
        # Some servers quote the key when they refuse it, and the caller must not learn it.
        if not self.upstream.is_success and len(key) >= SHORTEST_KEY:
            return content.replace(key.encode(), b"***")
        return content

    def lines(self) -> Iterator[bytes]:
        """Whole lines only, so that a failure can still be told in an event of its own."""
        unfinished = b""
        try:
            for piece in self._pieces():
                lines, end, unfinished = (unfinished + piece).rpartition(b"\n")
                if end:
                    yield lines + end
        except ModelFailed as failure:
            unfinished = f"\ndata: {json.dumps(error_body(failure))}\n\n".encode()
        if unfinished:
            yield unfinished

    def usage(self, messages: list[dict[str, Any]]) -> Usage:
        """As the server reported it, or else estimated. A shape that cannot be read is counted by its size."""
        try:
            return usage_of(messages, self._documents())
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
            return Usage(estimate_tokens(json.dumps(messages)), len(self.received) // 4)

    def _documents(self) -> Iterator[dict[str, Any]]:
        events = (line[5:] for line in self.received.splitlines() if line.startswith(b"data:"))
        for text in events if self.is_stream else [self.received]:
            with suppress(json.JSONDecodeError, UnicodeDecodeError):
                yield json.loads(text)

    def _pieces(self) -> Iterator[bytes]:
        with _named_failures(self.endpoint):
            for piece in self.upstream.iter_bytes():
                self.received += piece
                if len(self.received) > wire.MAX_JSON_BYTES:
                    message = _("The model server's answer is larger than %(limit)d MiB.")
                    raise ModelFailed(message % {"limit": wire.MAX_JSON_BYTES // 2**20})
                yield piece


class _Closing:
    """Django calls `close` when the caller has all or hangs up. A generator that never began would not hear of it."""

    def __init__(self, pieces: Iterator[bytes], close: Callable[[], None]) -> None:
        self.pieces, self.close = pieces, close

    def __iter__(self) -> Iterator[bytes]:
        return self.pieces
