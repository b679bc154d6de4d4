"""What the OpenAPI schema says of every operation, so that no view has to repeat it."""

from http import HTTPStatus
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema

_TEXT = {"type": "string"}
_PROBLEM = {
    "type": "object",
    "required": ["type", "title", "status", "detail"],
    "properties": {
        "type": _TEXT,
        "title": _TEXT,
        "status": {"type": "integer"},
        "detail": _TEXT | {"description": "The cause, in the language that `Accept-Language` asks for."},
        "field": _TEXT | {"description": "The field at fault, where there is one."},
    },
}
_HELD = {
    "type": "object",
    "required": ["proposal_id", "detail"],
    "properties": {"proposal_id": {"type": "integer"}, "detail": _TEXT},
}
_PROBLEMS = {
    400: "The input is not valid.",
    401: "The token is missing, unknown, expired or revoked.",
    403: "Your role, or the token's scope, does not allow it.",
    404: "There is no such thing in this workspace.",
    409: "It conflicts with the present state, such as a name that is taken.",
    412: "It has changed since you read it.",
    413: "The input is over a size limit.",
    415: "The body is not of a type that this operation reads.",
    429: "Over a rate limit, or the workspace's daily model tokens.",
    502: "The model server failed. What you sent is kept.",
    503: "The server cannot do this now.",
}
_OF_WRITES = {412, 413, 415, 502}
_HELD_ANSWER = {"$ref": "#/components/responses/Held"}


class Schema(AutoSchema):
    def get_operation(self, *arguments: Any, **options: Any) -> Any:
        operation = super().get_operation(*arguments, **options)
        if operation is None:
            return None
        operation.setdefault("summary", operation["operationId"].replace("_", " ").capitalize())
        writes = self.method not in ("GET", "HEAD")
        shared: dict[str, Any] = {
            str(status): {"$ref": f"#/components/responses/{_name(status)}"}
            for status in _PROBLEMS
            if writes or status not in _OF_WRITES
        }
        if not writes:
            shared["304"] = {"description": "It still has the ETag that you sent in `If-None-Match`."}
        elif self._may_be_held():
            shared["202"] = _HELD_ANSWER
        operation["responses"] = dict(sorted((shared | operation["responses"]).items()))
        return operation

    def _may_be_held(self) -> bool:
        """A write may be held for Review if the shape of its answer, or else its view, says `may_be_held`."""
        answers = self.get_response_serializers()
        shapes = answers.values() if isinstance(answers, dict) else [answers]
        return any(getattr(marked, "may_be_held", False) for marked in (*shapes, self.view))


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = "cadau.api.auth.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def add_shared_answers(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    answers = {_name(status): _answer(why, "Problem", "application/problem+json") for status, why in _PROBLEMS.items()}
    wait = {"description": "Seconds to wait.", "required": True, "schema": {"type": "integer"}}
    answers[_name(429)]["headers"] = {"Retry-After": wait}
    answers["Held"] = _answer("The change is saved but not published: it waits in Review.", "Held", "application/json")
    result["components"]["responses"] = answers
    result["components"]["schemas"] |= {"Problem": _PROBLEM, "Held": _HELD}
    return result


def _name(status: int) -> str:
    return HTTPStatus(status).phrase.replace(" ", "")


def _answer(description: str, shape: str, media_type: str) -> dict[str, Any]:
    return {"description": description, "content": {media_type: {"schema": {"$ref": f"#/components/schemas/{shape}"}}}}
