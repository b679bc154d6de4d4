"""What withdrawing a version involves, and who already has it."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Max, Min, Sum

from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from skills.access.skills import get_version, versions_of
from skills.models.content import document_of
from skills.models.skill import Skill, SkillVersion
from skills.models.usage import Use


@dataclass(frozen=True)
class Withdrawal:
    versions: list[int]
    """The one asked for, and each with the same content, as a rollback makes. Oldest first."""
    is_current: bool
    fallback: Any
    """The version to go back to, if the current one goes and there is one."""


def plan_withdrawal(actor: Actor, skill: Skill, number: int) -> Withdrawal:
    actor.require(Role.ADMIN)
    bad = get_version(skill, number)
    alike = SkillVersion.objects.filter(id=skill.pk, description=bad.description, body_markdown=bad.body_markdown)
    numbers = sorted(row.version for row in alike if (document_of(row), row.files) == (document_of(bad), bad.files))
    is_current, fallback = skill.version in numbers, None
    if is_current and skill.is_editable:
        # From before the content first appeared: a version in between is one that the team rolled back from.
        fallback = versions_of(skill).filter(version__lt=numbers[0], withdrawn_at=None).first()
    return Withdrawal(numbers, is_current, fallback)


def recipients_of(actor: Actor, skill: Skill, versions: list[int]) -> list[dict[str, Any]]:
    """Each person, token and door that was given one of the versions, latest first."""
    actor.require(Role.ADMIN)
    uses = Use.objects.filter(workspace_id=actor.workspace_id, skill=skill, version__in=versions)
    grouped = uses.values("user__username", "token_name", "door")
    rows = grouped.annotate(times=Sum("count"), first_at=Min("at"), last_at=Max("at")).order_by("-last_at")
    return [{"person": row.pop("user__username"), **row} for row in map(dict, rows)]
