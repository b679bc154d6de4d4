"""A table as lines of JSON that mean the same to SQLite and to PostgreSQL."""

import base64
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from django.db import connection, connections
from django.db.migrations.loader import MigrationLoader
from django.db.models import AutoField, BinaryField, Model

Migration = tuple[str, str]

_BATCH_BYTES = 2**21
# In JSON, the NUL character or half a surrogate pair, which PostgreSQL cannot store. The first branch steps over an
# escaped backslash.
_UNSTORABLE = re.compile(r"(\\\\)|\\u0000|[\ud800-\udfff]")


def models_at(migrations: Iterable[Migration]) -> dict[str, type[Model]]:
    """The models as these migrations left them, by table. They may be older than the code's."""
    apps = MigrationLoader(None).project_state(sorted(migrations)).apps
    return {model._meta.db_table: model for model in apps.get_models(include_auto_created=True) if _has_table(model)}


def _has_table(model: type[Model]) -> bool:
    return model._meta.managed and not model._meta.proxy


def _fields(model: type[Model]) -> list[Any]:
    return [field for field in model._meta.local_fields if not field.generated]


def read_rows(model: type[Model]) -> Iterator[bytes]:
    """The names of the columns, then each row."""
    fields = _fields(model)
    names = [field.attname for field in fields]
    yield _line(names)
    at_once = 4 if any(isinstance(field, BinaryField) for field in fields) else 200
    yield from map(_line, model._base_manager.order_by("pk").values_list(*names).iterator(at_once))


def _line(values: Any) -> bytes:
    return json.dumps(values, ensure_ascii=False, default=_text).encode(errors="surrogatepass") + b"\n"


def _text(value: Any) -> str:
    # What each field's `to_python` reads back.
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def write_rows(model: type[Model], lines: Iterator[bytes]) -> Iterator[int]:
    """Insert what `read_rows` gave, and yield the size of each batch. No `save()` runs, so no time is stamped anew."""
    database = connections["default"]
    by_name = {field.attname: field for field in _fields(model)}
    fields = [by_name[name] for name in json.loads(next(lines))]
    quote = database.ops.quote_name
    columns, slots = ", ".join(quote(field.column) for field in fields), ", ".join(["%s"] * len(fields))
    for batch in _batches(lines):
        rows = [
            [field.get_db_prep_save(field.to_python(value), database) for field, value in zip(fields, row, strict=True)]
            for row in map(_values, batch)
        ]
        with database.cursor() as cursor:
            cursor.executemany(f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({slots})", rows)
        yield len(rows)


def _values(line: bytes) -> list[Any]:
    text = line.decode(errors="surrogatepass")
    if connection.vendor == "postgresql":
        text = _UNSTORABLE.sub(lambda match: match[1] or "\ufffd", text)
    return json.loads(text)


def _batches(lines: Iterator[bytes]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        if (size := size + len(line)) > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def last_id(model: type[Model]) -> int:
    """The highest id ever given. A deleted row's must not come round again: audit events and versions may name it."""
    table, key = model._meta.db_table, model._meta.pk
    if not isinstance(key, AutoField):
        return 0
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", [table, key.column])
        return cursor.fetchone()[0] or 0


def set_last_id(model: type[Model], number: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, number])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, model._meta.pk.column, number])
