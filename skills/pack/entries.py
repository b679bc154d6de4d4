"""The files of an upload, listed before any of them is read."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from typing import IO

from cadau.errors import Invalid, TooLarge
from cadau.i18n import gettext as _
from skills.pack import limits
from skills.pack.paths import UNPRINTABLE, Escapes, clean_path, is_litter


@dataclass(frozen=True)
class Entry:
    path: str
    size: int = 0
    read: Callable[[], bytes] = bytes
    executable: bool | None = None
    """None where the source has no run bits, such as a browser or a zip made on Windows."""
    left_out: str = ""
    """Why it is no part of any skill, if it is not."""
    changed_at: int = 0


def vetted(entry: Entry) -> Entry:
    """The entry with a clean path, or with the reason to leave it out. A path that escapes is refused."""
    try:
        path = clean_path(entry.path)
        if is_litter(path):
            return replace(entry, path=path, left_out=_("system litter"))
        return entry if path == entry.path else replace(entry, path=path)
    except Escapes:
        raise
    except Invalid:
        path = UNPRINTABLE.sub("?", entry.path[: limits.MAX_PATH_CHARS]).replace("\\", "/")
        return replace(entry, path=path, left_out=_("an unusable name"))


def joined_entries(file: IO[bytes], listing: Sequence[tuple[str, int]]) -> list[Entry]:
    """A folder as a browser sends it: its files end to end, with their paths and sizes beside them."""
    check_count(len(listing))
    sizes = [size for _path, size in listing]
    if sum(sizes) != file.seek(0, os.SEEK_END):
        raise Invalid(_("The folder changed while it was being sent. Choose it again."))
    starts = accumulate(sizes, initial=0)
    entries = [
        vetted(Entry(path, size, partial(read_part, file, start, size)))
        for (path, size), start in zip(listing, starts, strict=False)
    ]
    check_total(entries)
    return entries


def read_part(file: IO[bytes], start: int, size: int) -> bytes:
    file.seek(start)
    return file.read(size)


def check_count(count: int) -> None:
    if count > limits.MAX_ARCHIVE_ENTRIES:
        message = _("There are more than %(limit)s files in all. Import them in parts.")
        raise TooLarge(message % {"limit": limits.MAX_ARCHIVE_ENTRIES})


def check_total(entries: Sequence[Entry]) -> None:
    limits.check_unpacked([(entry.path, entry.size) for entry in entries if not entry.left_out])
