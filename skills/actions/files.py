"""Adding, changing and removing a skill's files. Each change is a version of the skill."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from cadau.errors import Conflict, Invalid
from cadau.workspaces.access import Actor
from skills.access.files import require_file
from skills.actions.drafts import Origin
from skills.actions.skills import require_editable, update_skill
from skills.models.skill import Skill
from skills.pack.export import PackFile
from skills.pack.packs import listed
from skills.pack.paths import clean_path


def save_files(
    *,
    actor: Actor,
    skill: Skill,
    files: Mapping[str, bytes],
    executable: bool | None = None,
    instead_of: str | None = None,
    reason: str = "",
    expected_version: int | None = None,
) -> Skill:
    """Add or replace files. Each keeps its run bit unless `executable` is given.

    `instead_of` is the path that the one file had before, or "" if it is new. Then no other file is overwritten.
    """
    require_editable(actor, skill)
    changes: dict[str, PackFile | None] = {instead_of: None} if instead_of else {}
    known = {path.casefold(): path for path in skill.files}
    for typed, data in files.items():
        path = clean_path(typed)
        if typed.endswith(("/", "\\")):
            raise Invalid(_("“%(path)s” is a folder. Add the file's name.") % {"path": f"{path}/"}, field="path")
        # Windows and macOS would unpack two names that differ only in case as one file.
        other = path if path in skill.files else known.get(path.casefold())
        if other not in (None, instead_of) and (instead_of is not None or other != path):
            raise Conflict(_("The skill already has a file “%(path)s”.") % {"path": other}, field="path")
        had_run_bit = path in skill.files and skill.files[path]["executable"]
        changes[path] = PackFile(data, had_run_bit if executable is None else executable)
    saved = [path for path, file in changes.items() if file is not None]
    origin = Origin(reason or _("Saved %(paths)s") % {"paths": listed(saved)[:1000]})
    return update_skill(actor=actor, skill=skill, files=changes, expected_version=expected_version, origin=origin)


def remove_file(*, actor: Actor, skill: Skill, path: str, expected_version: int | None = None) -> Skill:
    require_editable(actor, skill)
    require_file(skill, path)
    origin = Origin(_("Removed %(path)s") % {"path": path})
    return update_skill(actor=actor, skill=skill, files={path: None}, expected_version=expected_version, origin=origin)
