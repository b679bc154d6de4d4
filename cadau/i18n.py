"""Translation for the plain-Python core, which may not import Django."""

from collections.abc import Callable

_translate: Callable[[str], str] = str


def install(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def gettext(message: str) -> str:
    """The message in the active language under Django, and in English without it."""
    return _translate(message)


def gettext_noop(message: str) -> str:
    """Mark a message in a table for translation; call `gettext` on it when it is shown."""
    return message
