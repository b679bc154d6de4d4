"""The files of an upload, a zip or a folder, listed before any of them is read."""

import os
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from cadau.errors import Invalid, TooLarge
from cadau.i18n import gettext as _
from skills.pack import limits
from skills.pack.paths import SKILL_FILE, UNPRINTABLE, clean_path, is_litter
from skills.pack.text import decode

OTHER_ARCHIVES = (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"\xfd7zXZ", b"BZh")
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, OverflowError, NotImplementedError)
ENCRYPTED, UTF8_NAME = 0x1, 0x800
# zipfile bounds the output of these methods alone. The others unpack a whole bomb before they stop.
SAFE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
ENTRY_MARK = b"PK\x01\x02"


@dataclass(frozen=True)
class Entry:
    path: str
    size: int
    read: Callable[[], bytes]
    executable: bool = False
    left_out: str = ""
    """Why it is no part of any skill, if it is not."""
    modified: int = 0

    @property
    def litter(self) -> bool:
        return is_litter(self.path)


def upload_entries(name: str, file: IO[bytes]) -> list[Entry]:
    """What a file holds that was sent alone: a zip's entries, or else one SKILL.md under any name."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    start = file.read(8)
    if start.startswith(OTHER_ARCHIVES):
        raise Invalid(_("%(name)s is not a zip. Send a .zip, a .skill or a SKILL.md.") % {"name": name})
    if start.startswith(b"PK") or name.lower().endswith(".zip"):
        return zip_entries(name, file)
    return [Entry(SKILL_FILE, size, partial(_read_all, file))]


def zip_entries(name: str, file: IO[bytes]) -> list[Entry]:
    _check_index(file)
    try:
        archive = zipfile.ZipFile(file)
    except ZIP_ERRORS as error:
        raise Invalid(_("%(name)s is not a readable zip. It may be cut short.") % {"name": name}) from error
    members = archive.infolist()
    entries = []
    for member, path in zip(members, _member_names(members), strict=True):
        mode = member.external_attr >> 16
        if path.endswith(("/", "\\")) or stat.S_ISDIR(mode):
            continue
        left_out = _("a link") if stat.S_ISLNK(mode) else ""
        read = partial(_read_member, archive, member, path)
        entries.append(entry(path, member.file_size, read, executable=bool(mode & stat.S_IXUSR), left_out=left_out))
    limits.check_unpacked({entry.path: entry.size for entry in entries if not entry.left_out})
    return entries


def entry(
    path: str, size: int, read: Callable[[], bytes], *, executable: bool = False, left_out: str = "", modified: int = 0
) -> Entry:
    if is_litter(path):
        return Entry(UNPRINTABLE.sub("?", path).replace("\\", "/"), size, read, left_out=_("system litter"))
    return Entry(clean_path(path), size, read, executable, left_out, modified)


def folder_entries(root: Path) -> list[Entry]:
    """A link is followed only to a file inside the folder."""
    root = root.resolve()
    entries = []
    for count, found in enumerate(_walk(root, root)):
        _check_count(count)
        entries.append(found)
    return entries


def path_entries(path: Path, opened: Callable[[Path], IO[bytes]]) -> list[Entry]:
    """What a path on the command line stands for."""
    try:
        if path.is_dir():
            return folder_entries(path)
        return upload_entries(path.name, opened(path))
    except OSError as error:
        raise _unreadable(str(path), error) from error


def _walk(root: Path, folder: Path) -> Iterator[Entry]:
    for item in sorted(folder.iterdir()):
        path = decode(os.fsencode(item.relative_to(root).as_posix()))
        try:
            if item.is_dir() and not item.is_symlink() and not is_litter(path):
                clean_path(path)
                yield from _walk(root, item)
            else:
                yield _disk_entry(root, item, path)
        except (OSError, RuntimeError, Invalid) as error:
            reason = getattr(error, "strerror", None) or str(error)
            yield Entry(path, 0, bytes, left_out=reason)


def _disk_entry(root: Path, item: Path, path: str) -> Entry:
    target = item.resolve() if item.is_symlink() else item
    if not target.is_relative_to(root):
        return entry(path, 0, bytes, left_out=_("a link out of the folder"))
    status = target.stat()
    if not stat.S_ISREG(status.st_mode):
        return entry(path, 0, bytes, left_out=_("not an ordinary file"))
    read = partial(_read_disk, target, path, status)
    return entry(
        path, status.st_size, read, executable=bool(status.st_mode & stat.S_IXUSR), modified=status.st_ctime_ns
    )


def _read_disk(target: Path, path: str, listed: os.stat_result) -> bytes:
    try:
        with target.open("rb") as file:
            # A link put in the file's place since it was listed would be another file.
            data = file.read(listed.st_size + 1)
            if os.path.samestat(os.fstat(file.fileno()), listed) and len(data) == listed.st_size:
                return data
    except OSError as error:
        raise _unreadable(path, error) from error
    raise Invalid(_("%(path)s changed while it was being read.") % {"path": path})


def _unreadable(path: str, error: OSError) -> Invalid:
    return Invalid(_("%(path)s cannot be read: %(cause)s.") % {"path": path, "cause": error.strerror})


def _read_all(file: IO[bytes]) -> bytes:
    file.seek(0)
    return file.read()


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: str) -> bytes:
    if member.flag_bits & ENCRYPTED:
        raise Invalid(_("%(path)s is protected by a password. Zip it again without one.") % {"path": path})
    if member.compress_type not in SAFE_METHODS:
        raise Invalid(_("%(path)s uses an unusual compression. Zip it again with Deflate.") % {"path": path})
    try:
        with archive.open(member) as content:
            return content.read(member.file_size + 1)  # Asked for everything, zipfile inflates past the stated size.
    except ZIP_ERRORS as error:
        raise Invalid(_("%(path)s is damaged in the zip.") % {"path": path}) from error


def _member_names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Names without the UTF-8 flag are in the encoding of the machine that made the zip, so they are read as one."""
    unflagged = [m for m in members if not m.flag_bits & UTF8_NAME and not m.filename.isascii()]
    if not unflagged:
        return [member.filename for member in members]
    raw = b"\0".join(member.filename.encode("cp437", errors="replace") for member in unflagged)
    decoded = dict(zip(unflagged, decode(b"/" + raw)[1:].split("\0"), strict=False))
    return [decoded.get(member, member.filename) for member in members]


def _check_index(file: IO[bytes]) -> None:
    """zipfile builds an object for every entry before it can be asked how many there are, so count their marks."""
    size = file.seek(0, os.SEEK_END)
    limits.check_size(_("The zip"), size, limits.MAX_ARCHIVE_BYTES)
    file.seek(0)
    _check_count(sum(block.count(ENTRY_MARK) for block in iter(partial(file.read, limits.MIB), b"")))


def _check_count(count: int) -> None:
    if count > limits.MAX_ARCHIVE_ENTRIES:
        message = _("There are more than %(limit)s files in all. Import them in parts.")
        raise TooLarge(message % {"limit": limits.MAX_ARCHIVE_ENTRIES})
