import logging
import re
import uuid
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from audit.record import current_request_id
from cadau.database import outage
from cadau.error_pages import refusal_response
from cadau.errors import Invalid, Refused, TooLarge

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponse]

_SAFE_ID = re.compile(r"[\w-]{8,64}", re.ASCII)


def request_id(get_response: Handler) -> Handler:
    """Give each request an id, or keep its proxy's, for the response, the logs and the audit trail."""

    def middleware(request: HttpRequest) -> HttpResponse:
        given = request.META.get("HTTP_X_REQUEST_ID", "")
        chosen = given if _SAFE_ID.fullmatch(given) else uuid.uuid4().hex
        previous = current_request_id.set(chosen)
        try:
            response = get_response(request)
        finally:
            current_request_id.reset(previous)
        response["X-Request-Id"] = chosen
        return response

    return middleware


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
    if error := request.META.get("cadau.unread_body"):
        return outage(error) or Invalid(_("The request is malformed."))
    length = str(request.META.get("CONTENT_LENGTH", ""))
    if length.isdecimal() and int(length) > settings.CADAU_MAX_REQUEST_BYTES:
        limit = settings.CADAU_MAX_REQUEST_BYTES // 2**20
        return TooLarge(_("The request is larger than %(limit)d MiB.") % {"limit": limit})
    return None
