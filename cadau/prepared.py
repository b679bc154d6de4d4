"""Queries that are compiled once. Django takes ten times as long to write a lookup's SQL as the database to run it.

    @prepared
    def _newest(workspace_id, *, count):
        return Skill.objects.filter(workspace_id=workspace_id).order_by("-pk")[:count]

    skills = _newest(7, count=30)

Positional arguments are whole numbers or text for the query to compare with; the function sees placeholders for them.
Keyword arguments shape the query, and each combination is compiled apart. Use it on the hottest paths only.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Generic, TypeVar

from django.db import connection
from django.db.models import Expression, Model, QuerySet
from django.db.models.query import get_related_populators

Row = TypeVar("Row", bound=Model)


class _Slot(Expression):
    def __init__(self, position: int) -> None:
        super().__init__()
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any]]:
        return "%s", (self,)


class _Plan(Generic[Row]):
    """What Django's `ModelIterable` works out for every query."""

    def __init__(self, rows: QuerySet[Row]) -> None:
        self.model = rows.model
        self.compiler: Any = rows.query.get_compiler(rows.db)
        self.sql, self.parameters = self.compiler.as_sql()
        selected, own = self.compiler.select, self.compiler.klass_info["select_fields"]
        self.own = slice(own[0], own[-1] + 1)
        self.names = [column.target.attname for column, *_rest in selected[self.own]]
        self.converters = self.compiler.get_converters([column for column, *_rest in selected])
        self.related = get_related_populators(self.compiler.klass_info, selected, rows.db)  # type: ignore[call-arg]

    def run(self, values: tuple[int | str, ...]) -> list[Row]:
        with connection.cursor() as cursor:
            cursor.execute(self.sql, [values[p.position] if isinstance(p, _Slot) else p for p in self.parameters])
            rows = cursor.fetchall()
        return [self._instance(row) for row in self.compiler.apply_converters(rows, self.converters)]

    def _instance(self, row: list[Any]) -> Row:
        instance = self.model.from_db("default", self.names, row[self.own])
        for related in self.related:
            related.populate(row, instance)
        return instance


def prepared(build: Callable[..., QuerySet[Row]]) -> Callable[..., list[Row]]:
    @lru_cache(maxsize=256)
    def plan(slots: int, **shape: Any) -> _Plan[Row]:
        return _Plan(build(*map(_Slot, range(slots)), **shape))

    def query(*values: int | str, **shape: Any) -> list[Row]:
        # No row has such a number, and SQLite would raise rather than say so.
        if any(isinstance(value, int) and value.bit_length() > 63 for value in values):
            return []
        return plan(len(values), **shape).run(values)

    return query
