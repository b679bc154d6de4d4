"""Log lines that say what happened and where, and never what anyone wrote.

Secrets and messages can be anything, so no pattern could find them. The text of a record or an exception is instead
left out unless it comes from a source that is known to hold none.
"""

import logging
import sqlite3
import threading
import traceback
from typing import Any

from django.apps import apps

# Cadau's own code logs ids, and the rest of these handle nothing but connections and empty messages.
_TRUSTED_LOGGERS = {"cadau", "skills", "conversations", "audit", "celery", "kombu", "psycopg", "_granian"}
# These speak of code, not of data.
_TRUSTED_ERRORS = (AttributeError, ImportError, NameError, RecursionError, sqlite3.OperationalError)


class Formatter(logging.Formatter):
    def __init__(self, *, details: bool = False) -> None:
        super().__init__(datefmt="%Y-%m-%dT%H:%M:%S%z")
        self.details = details

    def format(self, record: logging.LogRecord) -> str:
        trusted = self.details or record.name.partition(".")[0] in _TRUSTED_LOGGERS
        text = record.getMessage() if trusted else f"Logged by {record.module}.{record.funcName}, line {record.lineno}"
        time, request = self.formatTime(record, self.datefmt), _request_id() or "-"
        lines = [f"{time} {record.levelname} [{request}] {record.name}: {' '.join(text.split())}"]
        error = record.exc_info[1] if record.exc_info else None
        if error and self.details:
            lines.append("".join(traceback.format_exception(error)).rstrip())
        elif error:
            lines += [_traceback(link) for link in reversed(_chain(error))]
        return "\n".join(lines)


def capture_everything() -> None:
    """Python prints warnings, a record that failed and a thread's last exception itself, values and all."""
    logging.captureWarnings(True)
    logging.raiseExceptions = False
    threading.excepthook = _thread_died


def _request_id() -> str:
    # Logging is set up before the models can be imported.
    if not apps.ready:
        return ""
    from audit.record import current_request_id

    return current_request_id.get()


def _thread_died(death: Any) -> None:
    logging.getLogger(__name__).error("A thread died.", exc_info=death.exc_value)


def _chain(error: BaseException | None) -> list[BaseException]:
    chain: list[BaseException] = []
    while error and error not in chain:
        chain.append(error)
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return chain


def _traceback(error: BaseException) -> str:
    kind = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    text = str(error) if isinstance(error, _TRUSTED_ERRORS) else getattr(error, "strerror", None)
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"Traceback (most recent call last):\n{frames}{kind}" + (f": {text}" if text else "")
