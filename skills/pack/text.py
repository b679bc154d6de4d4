"""Bytes to text."""

import re

ENCODINGS = ["utf-8", "gb18030", "cp1252"]
UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
# UTF-16 that lacks its mark shows in the dashes that a SKILL.md starts with.
UNMARKED = {b"-\0-\0": ["utf-16-le"], b"\0-\0-": ["utf-16-be"]}
# No database stores these: the zero character, and half of a surrogate pair.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def decode(data: bytes) -> str:
    """Text as editors save it: UTF-8, UTF-16, GBK or Windows Latin."""
    if not data:
        return ""
    from bs4 import UnicodeDammit

    return UnicodeDammit(data, user_encodings=UNMARKED.get(data[:4], ENCODINGS)).unicode_markup or ""


def is_text(data: bytes) -> bool:
    """Git's test: binary files hold a zero byte near the start. So does UTF-16, which has a mark."""
    return data.startswith(UTF16_MARKS) or (b"\0" not in data[:8000] and not data.startswith(b"%PDF-"))


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def excerpt(text: str, length: int = 60) -> str:
    """One short line of the text, to quote in a message."""
    line = " ".join(text[: length * 4].split())
    return line if len(line) <= length else line[: length - 1] + "…"


class LineCounter:
    """Line numbers, from 1, for offsets asked in rising order."""

    def __init__(self, text: str) -> None:
        self.text, self.offset, self.line = text, 0, 1

    def at(self, offset: int) -> int:
        self.line += self.text.count("\n", self.offset, offset)
        self.offset = offset
        return self.line
