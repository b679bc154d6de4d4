"""What changes about a skill without making a version."""

from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.events import Action
from audit.record import record
from cadau.errors import Conflict, Forbidden, Invalid
from cadau.workspaces.access import Actor, Door
from cadau.workspaces.models.workspace import Role, Workspace
from skills.access.skills import all_skills, get_skill, skills_named
from skills.actions.revisions import next_revision, writing
from skills.actions.skills import free_slug, require_not_withdrawn
from skills.models.skill import Skill


def set_paused(*, actor: Actor, skill: Skill, paused: bool) -> Skill:
    actor.require_write(Role.EDITOR)
    with writing(actor) as workspace:
        skill = get_skill(actor, skill.pk)
        if not paused:
            require_not_withdrawn(skill)
        if skill.paused != paused:
            _set(actor, workspace, skill, paused=paused)
            record(actor, Action.SKILL_PAUSED if paused else Action.SKILL_RESUMED, skill)
    return skill


def archive_skill(*, actor: Actor, skill: Skill) -> Skill:
    _require_own_skill(actor, skill)
    with writing(actor) as workspace:
        skill = get_skill(actor, skill.pk)
        if skill.archived_at is None:
            _set(actor, workspace, skill, archived_at=timezone.now())
            record(actor, Action.SKILL_ARCHIVED, skill)
    return skill


def restore_skill(*, actor: Actor, skill: Skill) -> Skill:
    _require_own_skill(actor, skill)
    with writing(actor) as workspace:
        skill = get_skill(actor, skill.pk)
        if skill.archived_at is not None:
            if other := skills_named(actor, skill.name).first():
                message = _("A skill named “%(name)s” already exists. Rename or archive it, then restore this one.")
                raise Conflict(message % {"name": other.name})
            _set(actor, workspace, skill, archived_at=None, slug=free_slug(actor, skill.slug))
            record(actor, Action.SKILL_RESTORED, skill)
    return skill


def set_owner(*, actor: Actor, skill: Skill, owner: User | None) -> Skill:
    actor.require_write(Role.EDITOR)
    with writing(actor) as workspace:
        if owner and not workspace.memberships.filter(user=owner).exists():
            raise Invalid(_("The owner must be a member of the workspace."), field="owner")
        skill = get_skill(actor, skill.pk)
        if skill.owner != owner:
            _set(actor, workspace, skill, owner=owner)
            record(actor, Action.SKILL_OWNER_CHANGED, skill, owner=owner.get_username() if owner else None)
    return skill


def set_function_type(*, actor: Actor, skill: Skill, function_type: str) -> None:
    """Tag the version that the caller read. A newer one keeps its own tag."""
    actor.require_write(Role.EDITOR)
    with writing(actor) as workspace:
        if all_skills(actor).filter(pk=skill.pk, version=skill.version).exclude(function_type=function_type).exists():
            _set(actor, workspace, skill, function_type=function_type)


def _require_own_skill(actor: Actor, skill: Skill) -> None:
    actor.require_write(Role.EDITOR)
    if skill.is_read_only and actor.door != Door.SYSTEM:
        raise Forbidden(_("Built-in and folder skills can be paused, but not archived or restored."))


def _set(actor: Actor, workspace: Workspace, skill: Skill, **fields: Any) -> None:
    fields["revision"] = next_revision(actor, workspace)
    Skill.objects.filter(pk=skill.pk).update(**fields)
    for name, value in fields.items():
        setattr(skill, name, value)
