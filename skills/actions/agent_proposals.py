"""A skill that an outside agent wrote. The content rules are hard on it, and it always waits in Review."""

from collections.abc import Mapping
from dataclasses import replace

from django.utils.translation import gettext as _

from cadau.errors import Conflict, Invalid
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from skills.access.published import published_skill
from skills.access.skills import load_files, skills_named, unarchived_skills
from skills.actions.drafts import Draft, Origin, check
from skills.actions.proposals import propose
from skills.actions.revisions import writing
from skills.actions.skills import require_editable, require_free_name, require_version
from skills.models.content import Source, Writer
from skills.models.proposal import Cause, Proposal
from skills.models.skill import Skill
from skills.pack.document import Document, parse_reply
from skills.pack.export import PackFile
from skills.pack.paths import clean_path

# A path in the text may well name a file of the agent's own project.
_ADVISORY = {"missing-file"}


def propose_from_agent(
    *, actor: Actor, text: str, files: Mapping[str, str | None], updates: str, base_version: int | None, reason: str
) -> tuple[Proposal, Draft]:
    """`updates` names the skill to change; without it, a skill of the document's own name is the one."""
    actor.require_write(Role.EDITOR)
    document = parse_reply(text)
    skill = published_skill(actor, updates) if updates else _namesake(actor, document)
    if skill:
        require_editable(actor, skill)
        require_version(skill, base_version)
        # Agents know a skill by its slug, which is no wish to rename it.
        document = replace(document, name=skill.name) if document.name == skill.slug else document
    draft = check(document, _files(skill, files), Origin(reason, Writer.MODEL))
    if skill and draft.matches(skill):
        raise Conflict(_("This is what the skill already says, so there is nothing to review."))
    _require_no_new_warnings(draft, skill)
    with writing(actor):
        require_free_name(actor, draft.document.name, skill)
        source = skill.source if skill else Source.CONVERSATION
        return propose(actor=actor, draft=draft, skill=skill, source=source, cause=Cause.AGENT), draft


def _namesake(actor: Actor, document: Document) -> Skill | None:
    return skills_named(actor, document.name).first() or unarchived_skills(actor).filter(slug=document.name).first()


def _files(skill: Skill | None, changes: Mapping[str, str | None]) -> dict[str, PackFile]:
    files = load_files(skill.files) if skill else {}
    for typed, text in changes.items():
        old = files.pop(path := clean_path(typed), PackFile(b""))
        if text is not None:
            files[path] = PackFile(text.encode(errors="replace"), old.executable or text.startswith("#!"))
    return files


def _require_no_new_warnings(draft: Draft, skill: Skill | None) -> None:
    """What people left in the skill is not the agent's to fix."""
    known = {(finding.rule, finding.path, finding.subject) for finding in skill.read_findings()} if skill else set()
    faults = [
        f"- {finding.place}: {finding.message} {finding.fix}"
        for finding in draft.findings
        if finding.level == "warning"
        and finding.rule not in _ADVISORY
        and (finding.rule, finding.path, finding.subject) not in known
    ]
    if faults:
        raise Invalid("\n".join([_("The skill breaks the content rules. Fix these, and propose it again:"), *faults]))
