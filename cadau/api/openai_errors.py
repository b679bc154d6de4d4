"""Cadau's own refusals, in the shape that OpenAI's clients read."""

from typing import Any

from django.http import HttpResponse, JsonResponse

from cadau.errors import Refused


def error_body(refusal: Refused) -> dict[str, Any]:
    """Its type tells it from an error that the model server sent."""
    return {"error": {"message": str(refusal), "type": "cadau_error", "param": refusal.field, "code": None}}


def error_response(refusal: Refused) -> HttpResponse:
    return JsonResponse(error_body(refusal), status=refusal.status, headers=refusal.headers)
