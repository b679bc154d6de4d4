"""Reading the arguments of a model's tool call. Refusals here are for the model, which can then try again."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from cadau.errors import Invalid
from cadau.i18n import gettext as _
from conversations.agent.web import Request

Value = TypeVar("Value")

_JSON_NAMES = {str: "string", int: "integer", list: "array", dict: "object"}


class Arguments:
    def __init__(self, text: str) -> None:
        try:
            self.values = json.loads(text)
            json.dumps(self.values, ensure_ascii=False).encode()
        except (ValueError, RecursionError):
            self.values = None
        if not isinstance(self.values, dict):
            raise Invalid(_("The arguments are not a JSON object."))

    def take(self, name: str, default: Value) -> Value:
        value = self.values.get(name)
        if value is None:
            return default
        if not isinstance(value, type(default)):
            kind = _JSON_NAMES[type(default)]
            raise Invalid(_("The argument %(name)s must be a JSON %(kind)s.") % {"name": name, "kind": kind})
        return value

    def texts(self, name: str) -> dict[str, str]:
        given: dict[str, Any] = self.take(name, {})
        return {key: as_text(value) for key, value in given.items()}

    def request(self, files: Mapping[str, tuple[str, bytes, str]] | None = None) -> Request:
        headers = {name.strip().lower(): value.strip() for name, value in self.texts("headers").items()}
        method = self.take("method", "GET").strip().upper()
        request = Request(method, self.take("url", "").strip(), headers, form=self.texts("form"), files=files or {})
        as_json, body = self.values.get("json"), self.values.get("body")
        # Models often fill every optional argument with an empty value.
        if as_json in ({}, "") and (body or request.form or files or not request.changes_something):
            as_json = None
        content = body if as_json is None else as_json
        if content and (request.form or files):
            raise Invalid(_("Give a body or a form, not both."))
        if as_json is not None or isinstance(body, dict | list):
            headers.setdefault("content-type", "application/json")
        return replace(request, body="" if content is None else as_text(content))


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
