"""A database keeps the bytes of replaced rows in its files until it needs the room."""

from django.db import OperationalError, connection


def compact() -> bool:
    """Drop those bytes. False when a transaction, of this thread or another, was in the way."""
    if connection.in_atomic_block:
        return False
    try:
        with connection.cursor() as cursor:
            if connection.vendor != "sqlite":
                # The planner's statistics quote sample rows.
                cursor.execute("VACUUM ANALYZE")
                return True
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            busy, *_pages = cursor.fetchone()
    except OperationalError:
        return False
    return not busy
