"""What people hand over, whether a SKILL.md, a zip or a folder, as skills that are ready to be read."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from cadau.errors import Invalid
from cadau.i18n import gettext as _
from skills.pack.disk import folder_entries, name_of, unreadable
from skills.pack.entries import Entry, joined_entries, read_part
from skills.pack.packs import Found, find_skills
from skills.pack.paths import UNPRINTABLE, is_skill_file
from skills.pack.zips import zip_entries

OTHER_ARCHIVES = (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"\xfd7zXZ", b"BZh")


@dataclass(frozen=True)
class Upload:
    name: str
    skills: list[Found]
    notes: list[str]
    """On the files that belong to no skill."""


def read_file(name: str, file: IO[bytes]) -> Upload:
    """A zip, or else one SKILL.md under any name."""
    name = UNPRINTABLE.sub("?", name)
    start = read_part(file, 0, 8)
    stem = "" if is_skill_file(name) else PurePosixPath(name).stem
    if start.startswith(OTHER_ARCHIVES):
        raise Invalid(_("%(name)s is not a zip. Send a .zip, a .skill or a SKILL.md.") % {"name": name})
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")) or name.lower().endswith(".zip"):
        return _search(name, stem, zip_entries(name, file))
    size = file.seek(0, os.SEEK_END)
    return Upload(name, [Found(Entry(name, size, partial(read_part, file, 0, size)), stem, alone=True)], [])


def read_joined(name: str, file: IO[bytes], listing: Sequence[tuple[str, int]]) -> Upload:
    return _search(name, "", joined_entries(file, listing))


@contextmanager
def read_path(path: Path) -> Iterator[Upload]:
    folder = path.resolve() if path.is_dir() else path.resolve().parent
    if path.is_dir():
        yield _search(name_of(str(path)), name_of(folder.name), folder_entries(path))
        return
    try:
        file = path.open("rb")
        file.seek(0)
    except OSError as error:
        raise unreadable(path, error) from error
    with file:
        upload = read_file(name_of(path.name), file)
        named = [replace(found, fallback_name=found.fallback_name or name_of(folder.name)) for found in upload.skills]
        yield replace(upload, skills=named)


def _search(name: str, fallback_name: str, entries: list[Entry]) -> Upload:
    skills, notes = find_skills(entries, fallback_name)
    if not skills:
        message = _("There is no SKILL.md in %(name)s.") % {"name": name}
        if any(entry.path.lower().endswith((".zip", ".skill")) for entry in entries):
            message += " " + _("It holds other archives: import those instead.")
        raise Invalid(message)
    return Upload(name, skills, notes)
