"""How large a skill may be. Each limit sits well above real use, and a CADAU_MAX_* variable changes it."""

import json
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from cadau.environment import number
from cadau.errors import TooLarge
from cadau.i18n import gettext as _

if TYPE_CHECKING:
    from skills.pack.document import Document

MIB = 1024 * 1024

MAX_DOCUMENT_BYTES = number("CADAU_MAX_DOCUMENT_BYTES", MIB, least=1)
MAX_DESCRIPTION_CHARS = number("CADAU_MAX_DESCRIPTION_CHARS", 4096, least=1)
MAX_FILES = number("CADAU_MAX_FILES", 5000, least=1)
MAX_FILE_BYTES = number("CADAU_MAX_FILE_BYTES", 50 * MIB, least=1)
MAX_UNPACKED_BYTES = number("CADAU_MAX_UNPACKED_BYTES", 128 * MIB, least=1)
MAX_ARCHIVE_ENTRIES = number("CADAU_MAX_ARCHIVE_ENTRIES", 50_000, least=1)
MAX_ARCHIVE_BYTES = MAX_UNPACKED_BYTES + 16 * MIB  # Room for the zip's own index.
MAX_NAME_CHARS = 200
MAX_PATH_CHARS = 500
MAX_HEADER_VALUES = 10_000
MAX_HEADER_DEPTH = 32


def check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        message = _("%(what)s is %(size)s, over the limit of %(limit)s.")
        shown = readable_size(size), readable_size(limit)
        if shown[0] == shown[1]:
            shown = f"{size:,} B", f"{limit:,} B"
        raise TooLarge(message % {"what": what, "size": shown[0], "limit": shown[1]})


def readable_size(size: int) -> str:
    unit, scale = ("MiB", MIB) if size >= MIB else ("KiB", 1024) if size >= 1024 else ("B", 1)
    return f"{size / scale:,.1f}".removesuffix(".0") + f" {unit}"


def check_document(document: "Document") -> None:
    if len(document.name) > MAX_NAME_CHARS:
        message = _("The name has %(count)s characters, over the limit of %(limit)s.")
        raise TooLarge(message % {"count": len(document.name), "limit": MAX_NAME_CHARS}, field="name")
    if len(document.description) > MAX_DESCRIPTION_CHARS:
        message = _("The description has %(count)s characters, over the limit of %(limit)s.")
        values = {"count": len(document.description), "limit": MAX_DESCRIPTION_CHARS}
        raise TooLarge(message % values, field="description")
    header = json.dumps([document.name, document.description, document.permissions, document.extra], ensure_ascii=False)
    check_size("SKILL.md", len((header + document.body).encode(errors="replace")), MAX_DOCUMENT_BYTES)


def check_files(sizes: Mapping[str, int]) -> None:
    """Refuse one skill's files, given as path → size in bytes."""
    if len(sizes) > MAX_FILES:
        message = _("The skill has %(count)s files, over the limit of %(limit)s.")
        raise TooLarge(message % {"count": len(sizes), "limit": MAX_FILES})
    for path, size in sizes.items():
        check_size(path, size, MAX_FILE_BYTES)
    check_unpacked(sizes.items())


def check_unpacked(sizes: Collection[tuple[str, int]]) -> None:
    if (total := sum(size for _path, size in sizes)) > MAX_UNPACKED_BYTES:
        largest = max(sizes, key=lambda file: file[1])[0]
        check_size(_("The total of all files (the largest is %(path)s)") % {"path": largest}, total, MAX_UNPACKED_BYTES)
