"""Making and changing skills. A change, its version and its audit event commit together.

Where the workspace reviews every change, these store a proposal and raise `Held`. A caller that has its own
transaction must catch that inside it.
"""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from django.utils.translation import gettext as _

from audit.events import Action
from audit.record import record
from cadau.errors import Conflict, Forbidden, NotFound, Stale
from cadau.workspaces.access import Actor, Door
from cadau.workspaces.models.workspace import Role, Workspace
from skills.access.skills import (
    function_types,
    get_skill,
    get_version,
    load_files,
    skills_named,
    unarchived_skills,
    versions_of,
)
from skills.actions.drafts import Draft, Origin, check
from skills.actions.proposals import held, propose
from skills.actions.revisions import next_revision, writing
from skills.models.content import Source, document_of
from skills.models.proposal import Cause
from skills.models.skill import Skill, SkillVersion
from skills.pack.document import Document
from skills.pack.export import PackFile
from skills.pack.function_type import guess_function_type
from skills.pack.slugs import name_key, numbered, slugify, unique_slug

BY_HAND = Origin()


def create_skill(
    *,
    actor: Actor,
    document: Document,
    files: Mapping[str, PackFile] | None = None,
    source: str = Source.MANUAL,
    slug: str = "",
    origin: Origin = BY_HAND,
) -> Skill:
    """`slug` is a wish: a taken one gets a suffix, and none is made from the name."""
    skill = Skill(workspace=actor.workspace, source=source, owner=actor.user)
    require_editable(actor, skill)
    draft = check(document, files or {}, origin)
    skill.function_type = guess_function_type(draft.document, function_types(actor))
    with writing(actor) as workspace:
        require_free_name(actor, draft.document.name)
        if not _needs_review(workspace, skill, origin):
            skill.slug = free_slug(actor, slug or draft.document.name)
            return _publish(actor, workspace, skill, draft, Action.SKILL_CREATED)
        slug = slug and slugify(slug)
        proposal = propose(actor=actor, draft=draft, skill=None, source=source, cause=Cause.REQUIRED, slug=slug)
    raise held(proposal)


def update_skill(
    *,
    actor: Actor,
    skill: Skill,
    changes: Document | Mapping[str, Any] | None = None,
    files: Mapping[str, PackFile | None] | None = None,
    replace_files: bool = False,
    expected_version: int | None = None,
    origin: Origin = BY_HAND,
) -> Skill:
    """Apply a whole document, or some of its fields, and some files (None removes one) to the current version.

    Content that is already the current version makes no new one.
    """

    def apply_to(base: Skill) -> Draft:
        require_editable(actor, base)
        require_version(base, expected_version)
        document = changes if isinstance(changes, Document) else replace(document_of(base), **(changes or {}))
        wanted = {**({} if replace_files else load_files(base.files)), **(files or {})}
        return check(document, {path: file for path, file in wanted.items() if file is not None}, origin)

    draft = apply_to(skill)
    with writing(actor) as workspace:
        current = get_skill(actor, skill.pk)
        if current.revision != skill.revision:
            draft = apply_to(current)
        if draft.matches(current):
            return current
        _require_not_withdrawn_content(current, draft)
        if draft.document.name != current.name:
            require_free_name(actor, draft.document.name, current)
        if not _needs_review(workspace, current, origin):
            current.version += 1
            action = Action.SKILL_ROLLED_BACK if origin.restores else Action.SKILL_UPDATED
            return _publish(actor, workspace, current, draft, action)
        proposal = propose(actor=actor, draft=draft, skill=current, source=current.source, cause=Cause.REQUIRED)
    raise held(proposal)


def roll_back_skill(
    *,
    actor: Actor,
    skill: Skill,
    version: int,
    reason: str = "",
    expected_version: int | None = None,
    reviewed: bool = False,
) -> Skill:
    require_editable(actor, skill)
    old = get_version(skill, version)
    if old.withdrawn_at:
        raise Conflict(_("Version %(number)d was withdrawn, so it cannot come back.") % {"number": version})
    return update_skill(
        actor=actor,
        skill=skill,
        changes=document_of(old),
        files=load_files(old.files),
        replace_files=True,
        expected_version=expected_version,
        origin=Origin(reason, old.written_by, restores=version, evidence=old.evidence, reviewed=reviewed),
    )


def copy_skill(*, actor: Actor, skill: Skill) -> Skill:
    """An editable copy in the actor's workspace, of a skill that the caller loaded from this one or another."""
    require_not_withdrawn(skill)
    name, number = skill.name, 1
    while skills_named(actor, name).exists():
        number += 1
        name = numbered(skill.name, number)
    reason = _("Copied from %(name)s, version %(version)d") % {"name": skill.name, "version": skill.version}
    document = replace(document_of(skill), name=name)
    files = load_files(skill.files)
    return create_skill(actor=actor, document=document, files=files, slug=skill.slug, origin=Origin(reason))


def require_editable(actor: Actor, skill: Skill) -> None:
    if skill.workspace_id != actor.workspace_id:
        raise NotFound(_("There is no such skill."))
    actor.require_write(Role.EDITOR)
    if skill.is_read_only and actor.door != Door.SYSTEM:
        raise Forbidden(_("Built-in and folder skills cannot be changed here. Make a copy, and change that."))
    if skill.archived_at:
        raise Conflict(_("This skill is archived. Restore it first."))


def require_version(skill: Skill, expected: int | None) -> None:
    if expected not in (None, skill.version):
        message = _("This skill is now at version %(now)d, but the change was made to version %(then)d.")
        raise Stale(message % {"now": skill.version, "then": expected})


def require_not_withdrawn(skill: Skill) -> None:
    """A skill stays at a withdrawn version, paused, when there was no other one to go back to."""
    if versions_of(skill).filter(version=skill.version, withdrawn_at__isnull=False).exists():
        raise Conflict(_("This version was withdrawn. Edit the skill to publish a new one first."))


def require_free_name(actor: Actor, name: str, renamed: Skill | None = None) -> None:
    if (other := skills_named(actor, name).first()) and other != renamed:
        raise Conflict(_("A skill named “%(name)s” already exists.") % {"name": other.name}, field="name")


def free_slug(actor: Actor, wish: str) -> str:
    return unique_slug(wish, lambda slug: unarchived_skills(actor).filter(slug=slug).exists())


def _require_not_withdrawn_content(skill: Skill, draft: Draft) -> None:
    """An old export, or a checkout that nobody mended, must not undo a withdrawal."""
    for old in SkillVersion.objects.filter(id=skill.pk, withdrawn_at__isnull=False):
        if draft.matches(old):
            message = _("This is the content of version %(number)d, which was withdrawn, so it cannot come back.")
            raise Conflict(message % {"number": old.version})


def _needs_review(workspace: Workspace, skill: Skill, origin: Origin) -> bool:
    return workspace.review_every_change and not origin.reviewed and not skill.is_read_only


def _publish(actor: Actor, workspace: Workspace, skill: Skill, draft: Draft, action: Action) -> Skill:
    draft.store_in(skill)
    skill.name_key = name_key(skill.name)
    skill.findings = [asdict(finding) for finding in draft.findings]
    skill.revision = next_revision(actor, workspace)
    vars(skill).update(_history_user=actor.user, _change_reason=draft.origin.safe_reason)
    skill.save()
    restores = {"restores": skill.restores} if skill.restores else {}
    record(actor, action, skill, version=skill.version, **restores)
    return skill
