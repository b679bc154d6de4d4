"""Errors as RFC 9457 problems."""

import json
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.http import HttpResponse, JsonResponse
from rest_framework.exceptions import APIException, ValidationError

from cadau.errors import Held, Refused


def problem(status: int, detail: str, headers: dict[str, str] | None = None, **more: Any) -> HttpResponse:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail, **more}
    # Legible in a terminal. Half of a surrogate pair, quoted from the request, comes out as its JSON escape.
    text = json.dumps(body, ensure_ascii=False).encode(errors="backslashreplace")
    return HttpResponse(text, status=status, content_type="application/problem+json", headers=headers)


def refusal_problem(refusal: Refused) -> HttpResponse:
    if isinstance(refusal, Held):
        return JsonResponse({"proposal_id": refusal.proposal_id, "detail": str(refusal)}, status=refusal.status)
    return problem(refusal.status, str(refusal), refusal.headers, **({"field": refusal.field} if refusal.field else {}))


def handle_exception(error: Exception, context: Any) -> HttpResponse | None:
    if isinstance(error, Refused):
        return refusal_problem(error)
    if isinstance(error, ValidationError):
        return problem(error.status_code, " ".join(_sentences(error.detail, "")))
    if isinstance(error, APIException):
        return problem(error.status_code, str(error.detail))
    return None


def _sentences(detail: Any, field: str) -> Iterator[str]:
    """DRF's nested errors as sentences that each name their field."""
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _sentences(inner, field if key == "non_field_errors" else f"{field}.{key}".lstrip("."))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _sentences(inner, field)
    else:
        yield f"{field}: {detail}" if field else str(detail)
