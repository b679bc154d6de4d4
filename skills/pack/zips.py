"""Reading zips that anyone may have made, with any tool."""

import os
import stat
import struct
import zipfile
import zlib
from functools import partial
from typing import IO

from cadau.errors import Invalid
from cadau.i18n import gettext as _
from skills.pack import limits
from skills.pack.entries import Entry, check_count, check_total, vetted
from skills.pack.text import decode, excerpt

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, ValueError, OverflowError, RuntimeError)
ENCRYPTED, UTF8_NAME = 0x1, 0x800
# zipfile bounds the output of these methods alone. The others unpack a whole bomb before they stop.
SAFE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
INDEX_MARK = b"PK\x01\x02"


def zip_entries(name: str, file: IO[bytes]) -> list[Entry]:
    limits.check_size(name, file.seek(0, os.SEEK_END), limits.MAX_ARCHIVE_BYTES)
    check_index(file)
    try:
        archive = zipfile.ZipFile(file)
    except ZIP_ERRORS as error:
        raise Invalid(_("%(name)s is not a readable zip. It may be cut short.") % {"name": name}) from error
    members = archive.infolist()
    entries = []
    for member, path in zip(members, _names(members), strict=True):
        mode = member.external_attr >> 16
        if not path.endswith(("/", "\\")) and not stat.S_ISDIR(mode):
            executable = bool(mode & stat.S_IXUSR) if mode else None
            left_out = _("a link") if stat.S_ISLNK(mode) else ""
            read = partial(read_member, archive, member, path)
            entries.append(vetted(Entry(path, member.file_size, read, executable, left_out)))
    check_total(entries)
    return entries


def check_index(file: IO[bytes]) -> None:
    """zipfile builds an object for every entry before it can be asked how many there are, so count their marks."""
    file.seek(0)
    check_count(sum(block.count(INDEX_MARK) for block in iter(partial(file.read, limits.MIB), b"")))


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: str) -> bytes:
    shown = {"path": excerpt(path, 120)}
    if member.flag_bits & ENCRYPTED:
        raise Invalid(_("%(path)s is protected by a password. Zip it again without one.") % shown)
    if member.compress_type not in SAFE_METHODS:
        raise Invalid(_("%(path)s uses an unusual compression. Zip it again with Deflate.") % shown)
    try:
        with archive.open(member) as content:
            return content.read(member.file_size + 1)  # Asked for everything, zipfile inflates past the stated size.
    except ZIP_ERRORS as error:
        raise Invalid(_("%(path)s is damaged in the zip.") % shown) from error


def _names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Names without the UTF-8 flag are in the encoding of the machine that made the zip, so they are read as one."""
    unflagged = [member for member in members if not member.flag_bits & UTF8_NAME and not member.filename.isascii()]
    raw = b"".join(b"\0" + member.filename.encode("cp437", errors="replace") for member in unflagged)
    decoded = dict(zip(unflagged, decode(raw).split("\0")[1:], strict=False))
    return [decoded.get(member, member.filename) for member in members]
