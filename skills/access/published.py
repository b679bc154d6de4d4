"""Skills as outside agents get them: the current version of each live skill, as an Agent Skills folder."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from cadau.errors import NotFound
from cadau.validation import require_storable
from cadau.workspaces.access import Actor
from skills.access.skills import live_skills, load_files
from skills.models.content import document_of
from skills.models.skill import Skill
from skills.pack.export import SKILL_FILE, PackFile, export_files, render
from skills.pack.text import excerpt


def published_skills(actor: Actor) -> QuerySet[Skill]:
    return live_skills(actor).defer("evidence", "findings").order_by("slug")


def published_skill(actor: Actor, name: str) -> Skill:
    """By its slug, or else by its name."""
    require_storable(name, "skill")
    found = live_skills(actor).filter(Q(slug=name) | Q(name=name))
    skill = max(found, key=lambda skill: skill.slug == name, default=None)
    if skill is None:
        raise NotFound(_("There is no active skill called “%(name)s”.") % {"name": excerpt(name)})
    return skill


def published_files(skill: Skill) -> dict[str, PackFile]:
    return export_files(document_of(skill), skill.slug, load_files(skill.files))


def published_file(skill: Skill, path: str) -> bytes:
    if path == SKILL_FILE:
        return render(document_of(skill), skill.slug).encode()
    if path not in skill.files:
        raise NotFound(_("The skill has no file %(path)s.") % {"path": excerpt(path, 200)})
    return load_files({path: skill.files[path]})[path].data
