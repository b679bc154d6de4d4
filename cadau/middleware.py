import logging
import random
import re
import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from audit.record import current_request_id
from cadau.database import outage
from cadau.error_pages import refusal_response
from cadau.errors import Invalid, Refused
from cadau.health import PROBES

logger = logging.getLogger("cadau.requests")

Handler = Callable[[HttpRequest], HttpResponse]

_SAFE_ID = re.compile(r"[\w-]{8,64}", re.ASCII)
_SLOW_SECONDS = 1


def front_door(get_response: Handler) -> Handler:
    """Give each request an id, or keep its proxy's, for the response, the log and the audit trail."""

    def middleware(request: HttpRequest) -> HttpResponse:
        # Before the host is checked: a load balancer calls each process by its own address.
        if probe := PROBES.get(request.path):
            return probe()
        # Behind an https address, believe a proxy that says "http", but never loop on one that says nothing.
        request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        given = request.META.get("HTTP_X_REQUEST_ID", "")
        chosen = given if _SAFE_ID.fullmatch(given) else f"{random.getrandbits(128):032x}"
        previous, began = current_request_id.set(chosen), time.monotonic()
        try:
            response = get_response(request)
            _log(request, response.status_code, time.monotonic() - began)
        finally:
            current_request_id.reset(previous)
        response["X-Request-Id"] = chosen
        return response

    return middleware


def _log(request: HttpRequest, status: int, seconds: float) -> None:
    routine = request.method == "GET" and status < 400 and seconds < _SLOW_SECONDS
    level = logging.DEBUG if routine else logging.ERROR if status >= 500 else logging.INFO
    if logger.isEnabledFor(level):
        logger.log(level, "%.10s %s %d %.0f ms", request.method, _route(request), status, seconds * 1000)


def _route(request: HttpRequest) -> str:
    """The path with only its ids filled in. Any other part may be a feed's token or a one-time link."""
    match = request.resolver_match
    if match is None:
        return "(no route)"
    route = match.route.replace("<slug:workspace>", match.kwargs.get("workspace", ""))
    for name, value in match.kwargs.items():
        route = route.replace(f"<int:{name}>", str(value))
    return f"/{route}"


class Refusals:
    """Answer a request that no view should see, and a refusal or an outage that no view caught."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        refusal = _unfit(request)
        return refusal_response(request, refusal) if refusal else self.get_response(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, Refused):
            return refusal_response(request, exception)
        if refusal := outage(exception):
            logger.error("%s (%s)", refusal, type(exception.__cause__ or exception).__name__)
            return refusal_response(request, refusal)
        return None


def _unfit(request: HttpRequest) -> Refused | None:
    # PostgreSQL cannot even compare such text, so it must not reach a query.
    if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
        return Invalid(_("The address contains a NUL character."))
    error = request.META.get("cadau.refusal")
    if isinstance(error, OSError):
        return outage(error) or Invalid(_("The request is malformed."))
    return error
