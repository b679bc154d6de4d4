"""Skills as outside agents get them: the current version of each live skill, as an Agent Skills folder."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cadau.errors import NotFound
from cadau.prepared import prepared
from cadau.validation import require_storable
from cadau.workspaces.access import Actor
from skills.access.files import get_file
from skills.access.skills import live_skills, load_files
from skills.models.content import document_of
from skills.models.skill import Skill
from skills.pack.export import SKILL_FILE, PackFile, export_files, render
from skills.pack.slugs import name_key
from skills.pack.text import excerpt


def published_skills(actor: Actor) -> QuerySet[Skill]:
    return live_skills(actor).defer("evidence", "findings").order_by("slug")


@prepared
def _live(workspace_id: int, value: int | str, *, by: str) -> QuerySet[Skill]:
    return Skill.objects.filter(workspace_id=workspace_id, archived_at=None, paused=False, **{by: value})


def still_published(actor: Actor, ids: Sequence[int]) -> list[Skill]:
    """Those of a round's few skills that have not been paused or archived since they were chosen, in order."""
    return [skill for skill_id in ids for skill in _live(actor.workspace_id, skill_id, by="pk")]


def published_skill(actor: Actor, name: str) -> Skill:
    """By its slug, which the catalog shows as `/slug`, or else by its name."""
    require_storable(name, "skill")
    found = _live(actor.workspace_id, name.removeprefix("/"), by="slug") or _live(
        actor.workspace_id, name_key(name), by="name_key"
    )
    if not found:
        raise NotFound(_("There is no active skill called “%(name)s”.") % {"name": excerpt(name)})
    return found[0]


def published_files(skill: Skill) -> dict[str, PackFile]:
    return export_files(document_of(skill), skill.slug, load_files(skill.files))


def published_file(skill: Skill, path: str) -> bytes:
    if path == SKILL_FILE:
        return render(document_of(skill), skill.slug).encode()
    if path not in skill.files:
        raise NotFound(_("The skill has no file %(path)s.") % {"path": excerpt(path, 200)})
    return get_file(skill, path).data
