"""Finding one known value in text, JSON and files, in each of the ways it gets written down."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote, quote_plus

from cadau.errors import Invalid
from cadau.i18n import gettext as _
from skills.pack.text import UNSTORABLE, is_text

MARKER = "[purged]"
# No shorter than the marker, so that purged text still fits its column.
MIN_LENGTH = len(MARKER)
MAX_LENGTH = 10_000
MIN_WORDS_LENGTH = 16
_WORDS = re.compile(r"[A-Za-z_. -]+")
# What neither JSON nor a URL escapes.
_PLAIN_RUN = re.compile(r"[A-Za-z0-9]+")
_ENCODINGS = ("utf-8", "gb18030", "cp1252", "utf-16-le", "utf-16-be")


class Leak:
    """It matches in any letter case, because indexes and slugs keep text in lower case."""

    def __init__(self, value: str) -> None:
        value = value.strip().replace("\r\n", "\n")
        _require_purgeable(value)
        self.anchor = max(_PLAIN_RUN.findall(value[:MIN_LENGTH]), key=len, default="")
        """Every spelling contains this, so a database can rule most rows out."""
        self._spellings = sorted(set(_spellings(value)), key=len, reverse=True)
        # A title that was cut short ends with an ellipsis, and may hold the value's beginning.
        self._spellings += [value[:end] + "…" for end in range(min(len(value), 256), MIN_LENGTH - 1, -1)]
        self._pattern = re.compile("|".join(map(re.escape, self._spellings)), re.IGNORECASE)
        self._encoded = {encoding: _encoded(self._spellings, encoding) for encoding in _ENCODINGS}

    def out_of_text(self, text: str, marker: str = MARKER) -> str:
        return self._pattern.sub(marker, text) if self.anchor.lower() in text.lower() else text

    def out_of_json(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.out_of_text(key): self.out_of_json(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [self.out_of_json(inner) for inner in value]
        # YAML reads a value that is all digits as a number.
        purged = self.out_of_text(str(value))
        return value if purged == str(value) else purged

    def out_of_file(self, data: bytes) -> bytes:
        """A text file keeps its encoding. Any other keeps its length, because offsets inside it depend on that."""
        lowered = data.lower()
        # Little- and big-endian ASCII differ only by a shift of one byte, so the file's mark says which comes first.
        for encoding in reversed(_ENCODINGS) if data.startswith(b"\xfe\xff") else _ENCODINGS:
            if self.anchor.lower().encode(encoding) in lowered:
                marker = MARKER.encode(encoding) if is_text(data) else b""
                data = self._encoded[encoding].sub(lambda found, mark=marker: mark or b"*" * len(found[0]), data)  # type: ignore[misc]
        return data


def _require_purgeable(value: str) -> None:
    if not MIN_LENGTH <= len(value) <= MAX_LENGTH or UNSTORABLE.search(value):
        message = _("The value must be text of %(least)d to %(most)d characters.")
        raise Invalid(message % {"least": MIN_LENGTH, "most": MAX_LENGTH}, field="value")
    if len(value) < MIN_WORDS_LENGTH and _WORDS.fullmatch(value):
        message = _(
            "A short value of letters alone would match ordinary text. Include the label that stands before it."
        )
        raise Invalid(message, field="value")
    if value == MARKER:
        raise Invalid(_("That is what a purge leaves in a value's place."), field="value")


def _spellings(value: str) -> Iterator[str]:
    for text in (value, value.replace("\n", "\r\n")):
        yield from (text, quote(text), quote(text, safe=""), quote_plus(text))
        for ascii_only in (True, False):
            escaped = json.dumps(text, ensure_ascii=ascii_only)[1:-1]
            yield from (escaped, escaped.replace("/", "\\/"), json.dumps(escaped, ensure_ascii=ascii_only)[1:-1])


def _encoded(spellings: list[str], encoding: str) -> re.Pattern[bytes]:
    choices = []
    for spelling in spellings:
        with suppress(UnicodeEncodeError):
            choices.append(re.escape(spelling.encode(encoding)))
    return re.compile(b"|".join(choices), re.IGNORECASE)
