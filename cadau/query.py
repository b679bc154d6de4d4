"""Reading numbers and ids from a query string or a form."""

from collections.abc import Mapping
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from cadau.errors import Invalid

# The largest that the databases hold.
MAX_ID = 2**63 - 1


def whole_number(query: Mapping[str, Any], name: str, *, default: int, most: int = 2**31 - 1) -> int:
    try:
        number = int(query.get(name) or default)
    except ValueError:
        number = 0
    if not 1 <= number <= most:
        message = _("%(name)s must be a whole number from 1 to %(most)d.")
        raise Invalid(message % {"name": name, "most": most}, field=name)
    return number


def required_id(query: Mapping[str, Any], name: str) -> int:
    return whole_number(query, name, default=0, most=MAX_ID)


def optional_id(query: Mapping[str, Any], name: str) -> int | None:
    return required_id(query, name) if query.get(name) else None


def ticked_ids(query: QueryDict, name: str) -> set[int]:
    return {required_id({name: text}, name) for text in query.getlist(name)}
