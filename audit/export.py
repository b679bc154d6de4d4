"""Events as JSON and as CSV."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

from audit.models import Event

COLUMNS = (
    "id",
    "created_at",
    "actor",
    "door",
    "action",
    "target_type",
    "target_id",
    "target",
    "skill_id",
    "detail",
    "request_id",
)
# What a spreadsheet takes for the start of a formula, in the full-width forms of Chinese input too.
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def as_dict(event: Event) -> dict[str, Any]:
    return {name: getattr(event, name) for name in COLUMNS} | {"created_at": event.created_at.isoformat()}


def as_json_lines(batches: Iterable[list[Event]]) -> Iterator[str]:
    for batch in batches:
        yield "".join(json.dumps(as_dict(event), ensure_ascii=False) + "\n" for event in batch)


def as_csv(batches: Iterable[list[Event]]) -> Iterator[str]:
    # Without the byte order mark, Excel reads Chinese in the system's code page.
    yield "\ufeff" + _csv([COLUMNS])
    for batch in batches:
        yield _csv(map(_cell, as_dict(event).values()) for event in batch)


def _csv(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
