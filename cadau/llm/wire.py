"""One request to a model server, with every way it can fail turned into a ModelFailed that names the cause."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from cadau.deadline import Deadline
from cadau.errors import ModelFailed
from cadau.i18n import gettext as _
from cadau.llm.endpoint import Endpoint

if TYPE_CHECKING:
    import httpx2
    import openai

CONNECT_SECONDS = 10
MAX_JSON_BYTES = 64 * 1024 * 1024
MAX_QUOTED_CHARACTERS = 300


@lru_cache(maxsize=8)
def client(base_url: str, key: str) -> "openai.OpenAI":
    import openai

    # The library refuses an empty key, and would send the machine's OPENAI_* account to any server.
    unsent: Any = {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit}
    return openai.OpenAI(base_url=base_url, api_key=key or "none", max_retries=0, default_headers=unsent)


@contextmanager
def post(endpoint: Endpoint, path: str, body: dict[str, Any], seconds: float) -> Iterator["httpx2.Response"]:
    """The open response, to be read within `seconds` of the start."""
    import httpx2
    import openai

    key = endpoint.key.strip()
    if not endpoint.base_url.lower().startswith(("http://", "https://")):
        raise ModelFailed(_("The model server's URL must start with http:// or https://."))
    if not (key.isascii() and key.isprintable()):
        raise ModelFailed(_("The model server's key holds a character that no key has. Paste it again."))
    fields = {"model": endpoint.model, **body, **endpoint.extra_body}
    too_slow = _("The model server did not finish within %(seconds)g seconds.") % {"seconds": seconds}
    deadline = Deadline(seconds)
    try:
        sender = client(endpoint.base_url, key)
        with deadline:
            response = sender.post(
                path,
                body={name: value for name, value in fields.items() if value is not None},
                options={"timeout": httpx2.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS))},
                cast_to=httpx2.Response,
                stream=True,
            )
            with closing(response):
                deadline.watch(response.extensions["network_stream"].get_extra_info("socket"))
                yield response
    except openai.APIStatusError as error:
        raise ModelFailed(_refusal(error.status_code, quote_error(error.body, endpoint))) from None
    except openai.APITimeoutError:
        raise ModelFailed(too_slow) from None
    except (openai.APIConnectionError, httpx2.InvalidURL) as error:
        cause = quote_error(str(error.__cause__ or error), endpoint)
        raise ModelFailed(_("The model server could not be reached: %(cause)s") % {"cause": cause}) from None
    except httpx2.HTTPError as error:
        slow = deadline.passed or isinstance(error, httpx2.TimeoutException)
        raise ModelFailed(too_slow if slow else dropped()) from None
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        # The caller was reading JSON of another shape than the protocol's.
        raise ModelFailed(too_slow if deadline.passed else unreadable()) from None
    except ModelFailed:
        if deadline.passed:
            raise ModelFailed(too_slow) from None
        raise


def documents(response: "httpx2.Response", endpoint: Endpoint) -> Iterator[dict[str, Any]]:
    """Each event of a stream, or the one document of a server that does not stream."""
    import httpx2

    if "text/event-stream" in response.headers.get("Content-Type", ""):
        texts = (event.data for event in httpx2.EventSource(response))
    else:
        texts = (text for text in [_read(response)])
    for text in texts:
        if text.strip() in ("", "[DONE]"):
            continue
        document = json.loads(text)
        if document.get("error"):
            said = quote_error(document["error"], endpoint)
            raise ModelFailed(_("The model server reported an error: %(said)s") % {"said": said})
        yield document


def _read(response: "httpx2.Response") -> str:
    content = bytearray()
    for piece in response.iter_bytes():
        content += piece
        if len(content) > MAX_JSON_BYTES:
            raise ModelFailed(unreadable())
    return content.decode()


def quote_error(error: object, endpoint: Endpoint) -> str:
    """The server's own words, short and without the key, which some servers echo."""
    if isinstance(error, dict):
        error = error.get("message") or error.get("detail") or error
    said = " ".join(str(error or "").replace("\0", "").split())
    if said.startswith("<"):
        return ""
    key = endpoint.key.strip()
    return (said.replace(key, "***") if key else said)[:MAX_QUOTED_CHARACTERS]


def _refusal(status: int, said: str) -> str:
    if status in (401, 403):
        cause = _("The model server refused the key (HTTP %(status)s).")
    elif status == 404:
        cause = _("The model server knows no such model or path (HTTP %(status)s). Its URL usually ends in /v1.")
    elif status == 429:
        cause = _("The model server is over its rate limit or quota (HTTP %(status)s).")
    elif status >= 500:
        cause = _("The model server failed (HTTP %(status)s).")
    else:
        cause = _("The model server refused the request (HTTP %(status)s).")
    return f"{cause % {'status': status}} {said}".strip()


def dropped() -> str:
    return _("The model server dropped the connection before the reply was finished.")


def unreadable() -> str:
    return _("The model server's answer is not in the OpenAI format. Check its URL, which usually ends in /v1.")
