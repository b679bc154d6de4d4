"""Finding the skills among a set of files, and reading each into a pack."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from cadau.errors import Invalid
from cadau.i18n import gettext as _
from skills.pack import limits
from skills.pack.document import Document, read
from skills.pack.entries import Entry
from skills.pack.export import PackFile
from skills.pack.paths import SKILL_FILE, check_layout, is_litter, is_skill_file
from skills.pack.slugs import is_slug
from skills.pack.text import decode

SHOWN_PATHS = 10


@dataclass(frozen=True)
class Pack:
    document: Document
    files: dict[str, PackFile]
    slug: str = ""
    """The slug that it had where it came from, if any."""
    notes: list[str] = field(default_factory=list)
    """What was repaired or left out."""
    repairs: list[str] = field(default_factory=list)
    """The notes that are about SKILL.md itself."""
    body_line: int = 1
    key_lines: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Found:
    """One skill's entries, not yet read."""

    main: Entry
    fallback_name: str
    entries: dict[str, Entry] = field(default_factory=dict)
    alone: bool = False
    """It is a SKILL.md by itself, which says nothing about the skill's files."""

    @property
    def path(self) -> str:
        return self.main.path

    def load(self) -> Pack:
        if self.main.left_out:
            raise Invalid(_("SKILL.md was left out (%(reason)s).") % {"reason": self.main.left_out})
        kept = {path: entry for path, entry in self.entries.items() if not entry.left_out}
        limits.check_size(SKILL_FILE, self.main.size, limits.MAX_DOCUMENT_BYTES)
        limits.check_files({path: entry.size for path, entry in kept.items()})
        check_layout(kept)
        text = decode(data := self.main.read())
        reading = read(text, self.fallback_name)
        if not data.endswith(text.encode(errors="replace")):
            reading.repairs.insert(
                0, _("SKILL.md was not UTF-8 and has been converted. Check that its text reads right.")
            )
        files = {path: PackFile(entry.read(), bool(entry.executable)) for path, entry in sorted(kept.items())}
        notes = reading.repairs + left_out_notes(replace(entry, path=path) for path, entry in self.entries.items())
        slug = reading.slug if is_slug(reading.slug) else ""
        return Pack(reading.document, files, slug, notes, reading.repairs, reading.body_line, reading.key_lines)


def find_skills(entries: Iterable[Entry], fallback_name: str) -> tuple[list[Found], list[str]]:
    """The skills, and notes on the files that belong to none.

    A SKILL.md below another skill's folder is one of that skill's files.
    """
    by_depth = sorted(entries, key=lambda entry: (entry.path.count("/"), not entry.path.endswith(SKILL_FILE)))
    skills: dict[str, Found] = {}
    for entry in by_depth:
        folder = entry.path.rpartition("/")[0]
        if is_skill_file(entry.path) and not is_litter(entry.path) and _owner(entry.path, skills) is None:
            skills[folder] = Found(entry, folder.rpartition("/")[2] or fallback_name)
    outside = []
    for entry in by_depth:
        if (owner := _owner(entry.path, skills)) is None:
            outside.append(replace(entry, left_out=entry.left_out or _("outside every skill")))
        elif entry is not skills[owner].main:
            _add(skills[owner], entry.path[len(owner) :].lstrip("/"), entry)
    return sorted(skills.values(), key=lambda found: found.path), left_out_notes(outside)


def left_out_notes(entries: Iterable[Entry]) -> list[str]:
    by_reason = defaultdict(list)
    for entry in entries:
        if entry.left_out:
            by_reason[entry.left_out].append(entry.path)
    message = _("Left out (%(reason)s): %(paths)s")
    return [message % {"reason": reason, "paths": listed(paths)} for reason, paths in by_reason.items()]


def listed(paths: list[str]) -> str:
    shown = ", ".join(paths[:SHOWN_PATHS])
    if len(paths) <= SHOWN_PATHS:
        return shown
    return _("%(paths)s and %(count)s more") % {"paths": shown, "count": len(paths) - SHOWN_PATHS}


def _add(skill: Found, path: str, entry: Entry) -> None:
    if path.lower() == SKILL_FILE.lower() or path in skill.entries:
        # Under a key that no file can have, so that the note names it and the first one stays.
        skill.entries[f"./{path}"] = replace(entry, left_out=entry.left_out or _("a second file of the same name"))
    else:
        skill.entries[path] = entry


def _owner(path: str, skills: dict[str, Found]) -> str | None:
    folder = path
    while folder:
        folder = folder.rpartition("/")[0]
        if folder in skills:
            return folder
    return None
