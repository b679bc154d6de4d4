"""Loading skills, their versions and their files for a caller."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cadau.errors import NotFound, or_not_found
from cadau.prepared import prepared
from cadau.workspaces.access import Actor
from skills.models.content import Blob, Manifest
from skills.models.skill import Skill, SkillVersion
from skills.pack.export import PackFile
from skills.pack.slugs import name_key

HEAVY = ("body_markdown", "files", "extra", "evidence", "permissions")


def all_skills(actor: Actor) -> QuerySet[Skill]:
    """Archived ones too."""
    return Skill.objects.filter(workspace_id=actor.workspace_id)


def unarchived_skills(actor: Actor) -> QuerySet[Skill]:
    return Skill.objects.filter(workspace_id=actor.workspace_id, archived_at=None)


def skills_named(actor: Actor, name: str) -> QuerySet[Skill]:
    """The unarchived skill that a person would take this name for."""
    return unarchived_skills(actor).filter(name_key=name_key(name))


def live_skills(actor: Actor) -> QuerySet[Skill]:
    """What agents may be given, through any door."""
    return unarchived_skills(actor).filter(paused=False)


@prepared
def _skill(workspace_id: int, skill_id: int) -> QuerySet[Skill]:
    return Skill.objects.filter(workspace_id=workspace_id, pk=skill_id)


def get_skill(actor: Actor, skill_id: int) -> Skill:
    """An archived skill can still be read, so that links in history and audit keep working."""
    for skill in _skill(actor.workspace_id, skill_id):
        return skill
    raise NotFound(_("There is no such skill."))


def function_types(actor: Actor) -> list[str]:
    typed = unarchived_skills(actor).exclude(function_type="").order_by("function_type")
    return list(typed.values_list("function_type", flat=True).distinct())


def versions_of(skill: Skill) -> QuerySet[Any]:
    """Newest first, without their bodies."""
    return SkillVersion.objects.filter(id=skill.pk).defer(*HEAVY).select_related("history_user")


def get_version(skill: Skill, number: int) -> Any:
    version = SkillVersion.objects.filter(id=skill.pk, version=number).select_related("history_user").first()
    return or_not_found(version, _("This skill has no version %(number)s.") % {"number": number})


def load_files(manifest: Manifest) -> dict[str, PackFile]:
    blobs = Blob.objects.in_bulk({entry["sha256"] for entry in manifest.values()})
    return {path: PackFile(bytes(blobs[entry["sha256"]].data), entry["executable"]) for path, entry in manifest.items()}
