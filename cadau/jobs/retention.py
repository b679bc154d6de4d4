from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

_BATCH = 1000


def delete_older(rows: QuerySet[Any], field: str, *, days: int) -> None:
    """Delete the rows whose time in `field` is more than `days` ago. 0 keeps them for ever."""
    if not days:
        return
    old = rows.filter(**{f"{field}__lt": timezone.now() - timedelta(days=days)})
    # In short transactions, because SQLite has one writer.
    while batch := list(old.order_by("pk").values_list("pk", flat=True)[:_BATCH]):
        rows.model._base_manager.filter(pk__in=batch).delete()
