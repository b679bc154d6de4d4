"""Sharing the database's connections, and naming its outages."""

import errno

from django.db import Error, InterfaceError, OperationalError, connection
from django.utils.translation import gettext as _

from cadau.errors import Unavailable

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def release_connection() -> None:
    """Hand this thread's PostgreSQL connection back before a long wait. The next query takes one again."""
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        connection.close()


def outage(error: BaseException | None) -> Unavailable | None:
    """What to tell the caller when `error` is the fault of the database or the disk, not of the code."""
    code = _code(error)
    if code.startswith(("SQLITE_FULL", "53100")) or (isinstance(error, OSError) and error.errno in _NO_ROOM):
        return Unavailable(_("The server's disk is full, so nothing can be saved. An operator must free some space."))
    if code.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "58")):
        return Unavailable(_("The database cannot use its disk, which may be full. An operator must check it."))
    if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "XX001", "XX002")):
        return Unavailable(_("The database is damaged. An operator must restore a backup."))
    if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_PROTOCOL", "40", "53", "55P03", "57014")):
        return Unavailable(_("The database is too busy. Try again in a moment."))
    if code.startswith(("08", "28", "57")):
        return Unavailable(_("The database cannot be reached. Try again in a moment."))
    return None


def _code(error: BaseException | None) -> str:
    """SQLite's name for the error, or PostgreSQL's SQLSTATE. Without an answer from the server, a broken connection."""
    if not isinstance(error, Error):
        return ""
    code = getattr(error.__cause__, "sqlite_errorname", None) or getattr(error.__cause__, "sqlstate", None)
    return code or ("08006" if isinstance(error, OperationalError | InterfaceError) else "")
