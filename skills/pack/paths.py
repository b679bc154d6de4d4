"""Paths of a skill's files, which must stay inside its folder on every system that unpacks it."""

import re
import unicodedata
from collections.abc import Iterable

from cadau.errors import Invalid
from cadau.i18n import gettext as _
from skills.pack import limits
from skills.pack.text import excerpt

SKILL_FILE = "SKILL.md"
# What operating systems, version control and package managers leave in folders.
LITTER = {"__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".git", ".svn", ".hg", "__pycache__"}
LITTER |= {"node_modules", ".venv"}
ROOTED = re.compile(r"/|[A-Za-z]:")
# Control characters, and those that reorder a name on screen or cannot be stored.
UNPRINTABLE = re.compile("[\0-\x1f\x7f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
MAX_PART_BYTES = 255


class Escapes(Invalid):
    pass


def clean_path(typed: str) -> str:
    """The path with forward slashes and composed letters. One that leaves its folder is refused."""
    path = unicodedata.normalize("NFC", typed).replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    # Windows drops a name's last dots and blanks, so ".. " climbs too.
    if ROOTED.match("/" if path.startswith("/") else "/".join(parts)) or any(not part.strip(". ") for part in parts):
        raise Escapes(_("The path “%(path)s” leads out of its folder.") % _shown(typed), field="path")
    if not parts or UNPRINTABLE.search(path):
        raise Invalid(_("“%(path)s” is not a usable file name.") % _shown(typed), field="path")
    if len(path) > limits.MAX_PATH_CHARS or any(len(part.encode()) > MAX_PART_BYTES for part in parts):
        raise Invalid(_("The path “%(path)s” is too long.") % _shown(typed), field="path")
    return "/".join(parts)


def _shown(typed: str) -> dict[str, str]:
    return {"path": excerpt(UNPRINTABLE.sub("?", typed), 120)}


def is_litter(path: str) -> bool:
    parts = path.replace("\\", "/").lower().split("/")
    return not LITTER.isdisjoint(parts) or parts[-1].startswith("._")


def is_skill_file(path: str) -> bool:
    return path.rpartition("/")[2].lower() == SKILL_FILE.lower()


def folders_of(paths: Iterable[str]) -> set[str]:
    folders = set()
    for path in paths:
        while (path := path.rpartition("/")[0]) and path not in folders:
            folders.add(path)
    return folders


def check_layout(paths: Iterable[str]) -> None:
    """Refuse litter, which an import would leave out, a file that is also a folder, and a second SKILL.md."""
    files = set(paths)
    if litter := min(filter(is_litter, files), default=None):
        raise Invalid(_("“%(path)s” is not a usable file name.") % {"path": litter}, field="path")
    folders = folders_of(files)
    if clashes := files & folders:
        raise Invalid(_("“%(path)s” is both a file and a folder.") % {"path": min(clashes)}, field="path")
    if any(path.lower() == SKILL_FILE.lower() for path in files | folders):
        raise Invalid(_("SKILL.md is the skill itself. Edit the skill to change it."), field="path")
