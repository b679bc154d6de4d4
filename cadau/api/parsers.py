import json
from typing import Any, NoReturn

from django.utils.translation import gettext as _
from rest_framework import exceptions, negotiation, parsers

from cadau.errors import Invalid


def read_json(body: bytes) -> Any:
    try:
        return json.loads(body, parse_constant=_refuse_constant)
    except RecursionError:
        raise Invalid(_("The JSON is nested too deeply.")) from None
    except ValueError as error:
        raise Invalid(_("The body is not valid JSON: %(cause)s") % {"cause": error}) from None


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(name)


class JSONParser(parsers.JSONParser):
    def parse(self, stream: Any, media_type: str | None = None, parser_context: Any = None) -> Any:
        return read_json(stream.read())


class OneFormat(negotiation.DefaultContentNegotiation):
    """Each operation has one kind of answer, so `Accept` has nothing to choose."""

    def select_parser(self, request: Any, parsers: Any) -> Any:
        if parser := super().select_parser(request, parsers):
            return parser
        message = _("Send the body with the header “Content-Type: %(type)s”.") % {"type": parsers[0].media_type}
        raise exceptions.UnsupportedMediaType(request.content_type, message)

    def select_renderer(self, request: Any, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type
