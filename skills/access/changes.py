"""What differs between two skills, versions or proposals."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import yaml
from django.utils.translation import gettext as _

from cadau.query import whole_number
from skills.access.skills import get_version, load_files
from skills.models.content import Manifest
from skills.models.skill import Skill
from skills.pack.diff import Row, diff_text
from skills.pack.text import decode, is_text

# Files past this much text in one comparison are listed without their lines.
MAX_FILE_TEXT = 1024 * 1024


@dataclass(frozen=True)
class Change:
    label: str
    rows: list[Row] = field(default_factory=list)
    note: str = ""
    is_file: bool = False


def compare(before: Any, after: Any) -> list[Change]:
    """With None for `before`, everything is new."""
    before = before or Skill()
    old_parts, changes = _parts(before), []
    for label, new in _parts(after).items():
        if old_parts[label] != new:
            rows = diff_text(old_parts[label], new)
            changes.append(Change(label, rows, "" if rows else _("line ends only")))
    return changes + list(_file_changes(before.files, after.files))


def versions_to_compare(skill: Skill, query: Mapping[str, Any]) -> tuple[Any, Any]:
    """`from` and `to`: by default the version before `to` (None for the first), and the current one."""
    newer = get_version(skill, whole_number(query, "to", default=skill.version))
    if newer.version == 1 and "from" not in query:
        return None, newer
    return get_version(skill, whole_number(query, "from", default=newer.version - 1)), newer


def _parts(content: Any) -> dict[str, str]:
    return {
        _("Name"): content.name,
        _("Trigger notes"): content.description,
        _("Permissions"): _as_yaml(content.permissions),
        _("Other header keys"): _as_yaml(content.extra),
        _("Handbook"): content.body_markdown,
    }


def _as_yaml(values: dict[str, Any]) -> str:
    return yaml.safe_dump(values, allow_unicode=True) if values else ""


def _file_changes(before: Manifest, after: Manifest) -> Iterator[Change]:
    budget = MAX_FILE_TEXT
    for path in sorted(before.keys() | after.keys()):
        old, new = before.get(path), after.get(path)
        if old == new:
            continue
        if old and new and old["sha256"] == new["sha256"]:
            yield Change(
                path, note=_("now executable") if new["executable"] else _("no longer executable"), is_file=True
            )
            continue
        sides = {side: entry for side, entry in (("old", old), ("new", new)) if entry}
        size, rows = sum(entry["size"] for entry in sides.values()), []
        if size <= budget:
            files = load_files(sides)
            if all(is_text(file.data) for file in files.values()):
                budget -= size
                rows = diff_text(*(decode(files[side].data) if side in files else "" for side in ("old", "new")))
        yield Change(path, rows, _("changed") if old and new else _("added") if new else _("removed"), is_file=True)
