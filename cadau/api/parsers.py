from typing import Any

from django.utils.translation import gettext as _
from rest_framework import parsers

from cadau.errors import Invalid


class JSONParser(parsers.JSONParser):
    def parse(self, stream: Any, media_type: str | None = None, parser_context: Any = None) -> Any:
        try:
            return super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise Invalid(_("The JSON is nested too deeply.")) from None
