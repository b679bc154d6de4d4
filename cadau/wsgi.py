"""The WSGI entry: Django, after filling the gaps between it and HTTP."""

import os
import tempfile
from collections.abc import Callable, Iterable
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from cadau.database import release_connection

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cadau.settings")
_django = get_wsgi_application()

_BLOCK = 2**20


def application(environ: dict[str, Any], start_response: Callable[..., Any]) -> Iterable[bytes]:
    head = environ["REQUEST_METHOD"] == "HEAD"
    if head:
        # So that no view can mistake it for a write.
        environ["REQUEST_METHOD"] = "GET"
    elif environ["REQUEST_METHOD"] != "GET" and not environ.get("CONTENT_LENGTH"):
        _measure_body(environ)
    response: Any = _django(environ, start_response)
    if response.streaming and not head:
        release_connection()
        return response
    body = b"" if head else response.content
    response.close()
    # The server sends a list in one write, and a slow client then holds neither a thread nor a connection.
    return [body]


def _measure_body(environ: dict[str, Any]) -> None:
    """Django reads only as much as Content-Length says, and a chunked or HTTP/2 request may not say."""
    body = tempfile.SpooledTemporaryFile(_BLOCK)  # noqa: SIM115
    try:
        while body.tell() <= settings.CADAU_MAX_REQUEST_BYTES and (block := environ["wsgi.input"].read(_BLOCK)):
            body.write(block)
        environ["CONTENT_LENGTH"] = str(body.tell())
        body.seek(0)
    except OSError as error:
        environ["cadau.unread_body"] = error
    environ["wsgi.input"] = body
