from typing import TypeVar

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import models
from django.utils.translation import gettext as _

from cadau.errors import Invalid

Row = TypeVar("Row", bound=models.Model)


def validate(row: Row) -> Row:
    """Run a row's own validation, and refuse with the first fault and its field."""
    try:
        row.full_clean()
    except ValidationError as error:
        field, faults = next(iter(error.message_dict.items()))
        if field == NON_FIELD_ERRORS:
            raise Invalid(faults[0]) from None
        raise Invalid(f"{field}: {faults[0]}", field=field) from None
    return row


def require_storable(text: str, field: str) -> None:
    """Refuse text that one of the databases cannot hold."""
    if "\0" in text:
        raise Invalid(_("%(field)s contains a NUL character.") % {"field": field}, field=field)
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Invalid(_("%(field)s contains half of a surrogate pair.") % {"field": field}, field=field) from None
