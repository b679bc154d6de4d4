"""Skills as zips that any client accepts."""

from collections.abc import Iterable, Iterator
from typing import IO, Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cadau.errors import Conflict
from cadau.workspaces.access import Actor
from skills.access.skills import get_version, load_files, unarchived_skills
from skills.models.content import Source, document_of
from skills.models.skill import Skill, SkillVersion
from skills.pack.export import PackFile, export_files, write_zip
from skills.pack.slugs import unique_slug


def servable_version(skill: Skill, number: int | None = None) -> Any:
    """A version that may leave Cadau: by default the current one."""
    version = get_version(skill, number or skill.version)
    if version.withdrawn_at:
        raise Conflict(_("Version %(number)d was withdrawn, so it is not handed out.") % {"number": version.version})
    return version


def own_skills(actor: Actor) -> QuerySet[Skill]:
    """What a workspace's export holds. Built-in skills are left out, because every workspace has them."""
    return unarchived_skills(actor).exclude(source=Source.BUILTIN).order_by("slug")


def write_version(target: IO[bytes], skill: Skill, number: int | None = None) -> None:
    write_zip(target, [(skill.slug, _files(servable_version(skill, number), skill.slug))])


def write_skills(target: IO[bytes], actor: Actor, skills: Iterable[Skill]) -> None:
    """A folder for each skill's current version, unless that was withdrawn."""
    write_zip(target, _folders(actor, skills))


def _folders(actor: Actor, skills: Iterable[Skill]) -> Iterator[tuple[str, dict[str, PackFile]]]:
    withdrawn = SkillVersion.objects.filter(workspace_id=actor.workspace_id).exclude(withdrawn_at=None)
    skipped = set(withdrawn.values_list("id", "version"))
    slugs: set[str] = set()
    for skill in skills:
        if (skill.pk, skill.version) not in skipped:
            slugs.add(slug := unique_slug(skill.slug, slugs.__contains__))  # An archived skill may share one.
            yield slug, _files(skill, slug)


def _files(content: Any, slug: str) -> dict[str, PackFile]:
    return export_files(document_of(content), slug, load_files(content.files))
