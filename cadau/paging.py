"""Paging for pages and the API alike. It never counts rows, so a long list costs no more than a short one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cadau.query import whole_number

DEFAULT_PAGE_SIZE = 30
MAX_PAGE_SIZE = 200
MAX_PAGE = 1_000_000


@dataclass(frozen=True)
class Page:
    rows: list[Any]
    number: int
    has_next: bool


def paginate(rows: Any, query: Mapping[str, Any]) -> Page:
    """One page of anything that can be sliced, as `page` and `page_size` in the query ask."""
    number = whole_number(query, "page", default=1, most=MAX_PAGE)
    size = whole_number(query, "page_size", default=DEFAULT_PAGE_SIZE, most=MAX_PAGE_SIZE)
    found = list(rows[(number - 1) * size : number * size + 1])
    return Page(found[:size], number, len(found) > size)
