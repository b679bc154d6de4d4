"""The WSGI entry: Django, after filling the gaps between it and HTTP."""

import os
import tempfile
from collections.abc import Callable, Iterable
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.utils.http import parse_header_parameters
from django.utils.translation import gettext as _

from cadau.database import release_connection
from cadau.errors import Invalid, Refused, TooLarge

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cadau.settings")
_django = get_wsgi_application()

_BLOCK = 2**20


def application(environ: dict[str, Any], start_response: Callable[..., Any]) -> Iterable[bytes]:
    head = environ["REQUEST_METHOD"] == "HEAD"
    if head:
        # So that no view can mistake it for a write.
        environ["REQUEST_METHOD"] = "GET"
    elif environ["REQUEST_METHOD"] != "GET":
        try:
            _receive_body(environ)
        except (OSError, Refused) as error:
            environ["cadau.refusal"] = error
    response: Any = _django(environ, start_response)
    if response.streaming and not head:
        release_connection()
        return response
    body = b"" if head else response.content
    response.close()
    # The server sends a list in one write, and a slow client then holds neither a thread nor a connection.
    return [body]


def _receive_body(environ: dict[str, Any]) -> None:
    """Read the whole body before any view runs, so that a slow upload holds no database connection.

    Django would take a chunked body for an empty one, and a body that was cut off for a short one.
    """
    limit, declared = settings.CADAU_MAX_REQUEST_BYTES, int(environ.get("CONTENT_LENGTH") or 0)
    source = environ["wsgi.input"]
    body = environ["wsgi.input"] = tempfile.SpooledTemporaryFile(_BLOCK)  # noqa: SIM115
    while max(declared, body.tell()) <= limit and (block := source.read(_BLOCK)):
        body.write(block)
    size = body.tell()
    if max(declared, size) > limit:
        raise TooLarge(_("The request is larger than %(limit)d MiB.") % {"limit": limit // 2**20})
    # A chunked upload declares no length, but its last boundary shows that it is whole.
    boundary = parse_header_parameters(environ.get("CONTENT_TYPE", ""))[1].get("boundary")
    body.seek(max(0, size - 1024))
    if size < declared or (boundary and size and not declared and f"--{boundary}--".encode() not in body.read()):
        raise Invalid(_("The request was cut off before its end."))
    body.seek(0)
    environ["CONTENT_LENGTH"] = str(size)
