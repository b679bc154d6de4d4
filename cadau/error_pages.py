"""How a refusal or a fault is shown: as a page, as a toast for htmx, or as JSON for a program."""

import sys

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from audit.record import current_request_id
from cadau.api.openai_errors import error_response
from cadau.api.problems import refusal_problem
from cadau.database import outage
from cadau.errors import Fault, Forbidden, Held, Invalid, NotFound, Refused, TooLarge

GATEWAY_PATHS = ("/v1/", "/chat/completions")
MACHINE_PATHS = ("/feeds/", "/api/v1/", "/mcp", *GATEWAY_PATHS)


def refusal_response(request: HttpRequest, refusal: Refused) -> HttpResponse:
    if request.path.startswith(GATEWAY_PATHS):
        return error_response(refusal)
    if request.path.startswith(MACHINE_PATHS):
        return refusal_problem(refusal)
    from_htmx = "HX-Request" in request.headers
    if isinstance(refusal, Held):
        messages.info(request, str(refusal))
        return HttpResponseClientRedirect(refusal.url) if from_htmx else redirect(refusal.url)
    if from_htmx:
        return HttpResponse(str(refusal), "text/plain; charset=utf-8", refusal.status, headers=refusal.headers)
    # Rendered without the request, so that the page needs no database, which may be what failed.
    context = {"status": refusal.status, "detail": str(refusal), "request_id": current_request_id.get()}
    return HttpResponse(render_to_string("error.html", context), status=refusal.status, headers=refusal.headers)


def explain_bad_request(exception: Exception) -> Refused:
    if isinstance(exception, RequestDataTooBig):
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20
        return TooLarge(_("The request is larger than %(limit)d MiB.") % {"limit": limit})
    if isinstance(exception, TooManyFieldsSent | TooManyFilesSent):
        return TooLarge(_("The request has too many files or fields."))
    if isinstance(exception, DisallowedHost):
        return Invalid(_("Cadau does not answer at this address. An operator can set it in CADAU_PUBLIC_URL."))
    return Invalid(_("The request is malformed."))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_response(request, explain_bad_request(exception))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_response(request, Forbidden(_("You may not do this.")))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_response(request, NotFound(_("There is nothing at this address.")))


def server_error(request: HttpRequest) -> HttpResponse:
    return refusal_response(request, outage(sys.exception()) or Fault())


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal_response(request, Forbidden(_("This form has expired. Go back, reload the page and try again.")))
