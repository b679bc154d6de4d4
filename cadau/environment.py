"""Reading a setting from the environment, so that a wrong one is refused by name."""

import os

from cadau.errors import Invalid


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def number(name: str, default: int, *, least: int = 0) -> int:
    value = text(name) or str(default)
    if not value.isdecimal() or int(value) < least:
        raise Invalid(f"{name} must be a whole number, at least {least}.")
    return int(value)


def seconds(name: str, default: float) -> float:
    value = text(name) or str(default)
    if not value.replace(".", "", 1).isdecimal():
        raise Invalid(f"{name} must be a number of seconds, such as 2.5.")
    return float(value)
