"""Trigger tests in skill-creator's format: `[{"query": "...", "should_trigger": true}]`."""

import json
from collections.abc import Iterable
from typing import IO, Any

from cadau.errors import Invalid, TooLarge
from cadau.i18n import gettext as _
from skills.pack.limits import MIB
from skills.pack.text import decode

MOST_BYTES = 16 * MIB


def read_tests(file: IO[bytes]) -> list[tuple[str, bool]]:
    """As (message, should recall) pairs."""
    data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise TooLarge(_("A file of trigger tests holds at most %(limit)s MiB.") % {"limit": MOST_BYTES // MIB})
    try:
        rows = json.loads(decode(data))
    except (ValueError, RecursionError) as fault:
        raise Invalid(_("The file is not valid JSON: %(cause)s") % {"cause": fault}) from None
    if not isinstance(rows, list):
        raise Invalid(_("The file must hold a list of objects with query and should_trigger."))
    tests: dict[str, bool] = {}
    for number, row in enumerate(rows, 1):
        fields = row if isinstance(row, dict) else {}
        query, should = fields.get("query"), fields.get("should_trigger")
        if not (isinstance(query, str) and query.strip() and isinstance(should, bool)):
            refusal = _("Entry %(number)s needs a query that is text, and a should_trigger that is true or false.")
            raise Invalid(refusal % {"number": number})
        if tests.setdefault(query.strip(), should) != should:
            raise Invalid(_("Entry %(number)s expects the opposite of an earlier one.") % {"number": number})
    return list(tests.items())


def write_tests(tests: Iterable[Any]) -> bytes:
    rows = [{"query": test.message, "should_trigger": test.should_recall} for test in tests]
    return json.dumps(rows, ensure_ascii=False, indent=2).encode() + b"\n"
