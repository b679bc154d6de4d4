"""Reading a folder on this machine without leaving it."""

import os
import stat
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cadau.errors import Invalid
from cadau.i18n import gettext as _
from skills.pack import limits
from skills.pack.entries import Entry, check_count, vetted
from skills.pack.paths import Escapes, is_litter
from skills.pack.text import UNSTORABLE, decode


def folder_entries(folder: Path, boundary: Path | None = None) -> list[Entry]:
    """Links are followed only to files inside `boundary`, which by default is the folder itself."""
    real = Path(os.path.realpath(folder))
    boundary = Path(os.path.realpath(boundary or folder))
    if not real.is_relative_to(boundary):
        raise Invalid(_("%(path)s is a link out of the folder, and is not followed.") % {"path": name_of(folder.name)})
    entries = []
    for entry in _walk(real, boundary):
        entries.append(entry)
        check_count(len(entries))
    return sorted(entries, key=lambda entry: entry.path)


def name_of(on_disk: str) -> str:
    """Python escapes the bytes of a name that is not UTF-8, such as one unpacked from a GBK zip."""
    return decode(os.fsencode(on_disk)) if UNSTORABLE.search(on_disk) else on_disk


def unreadable(path: object, error: OSError) -> Invalid:
    return Invalid(_("%(path)s cannot be read: %(cause)s.") % {"path": name_of(str(path)), "cause": error.strerror})


def _walk(root: Path, boundary: Path) -> Iterator[Entry]:
    waiting = [(str(root), "")]
    while waiting:
        folder, prefix = waiting.pop()
        try:
            items = list(os.scandir(folder))
        except OSError as error:
            raise unreadable(prefix or root.name, error) from error
        for item in items:
            path = prefix + name_of(item.name)
            if item.is_dir(follow_symlinks=False) and not is_litter(path) and len(path) < limits.MAX_PATH_CHARS:
                waiting.append((item.path, f"{path}/"))
                continue
            try:
                yield vetted(_entry(item, path, boundary))
            except Escapes:  # A name such as "..." or one with backslashes, which would escape elsewhere.
                yield Entry(path, left_out=_("an unusable name"))


def _entry(item: os.DirEntry[str], path: str, boundary: Path) -> Entry:
    target = Path(os.path.realpath(item) if item.is_symlink() else item)
    if item.is_symlink() and not target.is_relative_to(boundary):
        return Entry(path, left_out=_("a link out of the folder"))
    try:
        status = item.stat()
    except OSError:
        return Entry(path, left_out=_("a link"))
    if not stat.S_ISREG(status.st_mode):
        return Entry(path, left_out=_("a link") if item.is_symlink() else _("not an ordinary file"))
    read = partial(_read, target, path, status)
    changed_at = max(status.st_mtime_ns, status.st_ctime_ns)
    return Entry(path, status.st_size, read, bool(status.st_mode & stat.S_IXUSR), changed_at=changed_at)


def _read(target: Path, path: str, listed: os.stat_result) -> bytes:
    try:
        with target.open("rb") as file:
            data = file.read(listed.st_size + 1)
            # A link that took the file's place since it was listed leads to another file.
            if os.path.samestat(os.fstat(file.fileno()), listed) and len(data) == listed.st_size:
                return data
    except OSError as error:
        raise unreadable(path, error) from error
    raise Invalid(_("%(path)s changed while it was being read.") % {"path": path})
