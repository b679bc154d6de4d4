"""Loading what waits in Review, and working out what approving it would publish."""

from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cadau.errors import Invalid, or_not_found
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from skills.access.changes import Change, compare
from skills.access.files import findings_for
from skills.access.skills import HEAVY, get_skill, get_version, skills_named, unarchived_skills
from skills.models.content import Manifest, document_of, with_document
from skills.models.proposal import Outcome, Proposal
from skills.models.skill import Skill
from skills.pack.document import Document
from skills.pack.findings import Finding
from skills.pack.merge import fold, merge_documents

Value = TypeVar("Value")


@dataclass(frozen=True)
class Result:
    """What a proposal would publish now."""

    proposal: Proposal
    skill: Skill | None
    """The skill that gets a version. None makes a new one."""
    document: Document
    files: Manifest
    conflicts: list[str] = field(default_factory=list)
    """Lines and files that were changed after the proposal was made, and would give way to it."""

    @property
    def stamp(self) -> str:
        """Changes with the proposal and with the skill, so that nobody approves what they have not seen."""
        # A merge only adds to its skill, so a newer version of that loses nothing.
        version = self.skill.version if self.skill and self.proposal.skill_id else 0
        return f"{self.proposal.edits}.{version}"

    @property
    def content(self) -> Proposal:
        """An unsaved row, for what reads a skill's columns."""
        return with_document(Proposal(files=self.files), self.document)

    def changes(self) -> list[Change]:
        return compare(self.skill, self.content)

    def findings(self) -> list[Finding]:
        return findings_for(self.document, self.files)


def all_proposals(actor: Actor) -> QuerySet[Proposal]:
    actor.require(Role.EDITOR)
    return Proposal.objects.filter(workspace_id=actor.workspace_id)


def list_proposals(actor: Actor, status: str) -> QuerySet[Proposal]:
    """The queue from its oldest, or past decisions from the latest. "decided" is every status but open."""
    proposals = all_proposals(actor).defer(*HEAVY, "tests").select_related("author", "decided_by")
    if status == Outcome.OPEN:
        return proposals.filter(status=status).order_by("pk")
    if status not in (known := [*Outcome.values, "decided"]):
        raise Invalid(_("status must be one of: %(statuses)s.") % {"statuses": ", ".join(known)}, field="status")
    decided = proposals.exclude(status=Outcome.OPEN) if status == "decided" else proposals.filter(status=status)
    return decided.order_by("-decided_at", "-pk")


def count_waiting(actor: Actor) -> int:
    return all_proposals(actor).filter(status=Outcome.OPEN).count()


def first_waiting(actor: Actor, skill: Skill) -> Proposal | None:
    return list_proposals(actor, Outcome.OPEN).filter(skill=skill).first()


def get_proposal(actor: Actor, proposal_id: int) -> Proposal:
    proposal = all_proposals(actor).select_related("author", "decided_by").filter(pk=proposal_id).first()
    return or_not_found(proposal, _("There is no such proposal."))


def needs_another_reviewer(actor: Actor, proposal: Proposal) -> bool:
    return actor.workspace.review_every_change and proposal.author_id == actor.user_id


def if_approved(actor: Actor, proposal: Proposal) -> Result:
    """The proposal's changes, on top of whatever was published since it was made."""
    skill = get_skill(actor, proposal.skill_id) if proposal.skill_id else None
    if skill is None or proposal.base_version in (None, skill.version):
        return Result(proposal, skill, document_of(proposal), proposal.files)
    base = get_version(skill, proposal.base_version or 1)
    merged = merge_documents(document_of(base), document_of(skill), document_of(proposal))
    extra, clashing_keys = _merge_entries(base.extra, skill.extra, proposal.extra)
    files, clashing_files = _merge_entries(base.files, skill.files, proposal.files)
    conflicts = [*merged.conflicts, *clashing_keys, *clashing_files]
    return Result(proposal, skill, replace(merged.document, extra=extra), files, conflicts)


def if_merged(actor: Actor, proposal: Proposal) -> Result | None:
    """A proposed new skill, added to the one that it resembles or shares a name with. None when there is none."""
    if proposal.skill_id:
        return None
    similar = unarchived_skills(actor).filter(pk=proposal.similar_id or 0).first()
    skill = similar or skills_named(actor, proposal.name).first()
    if skill is None or not skill.is_editable:
        return None
    return Result(proposal, skill, fold(document_of(skill), document_of(proposal)), proposal.files | skill.files)


def past_changes(proposal: Proposal) -> list[Change]:
    """What a decided proposal asked for, against the version that it was made from."""
    base: Any = None
    if proposal.skill and proposal.base_version:
        base = get_version(proposal.skill, proposal.base_version)
    return compare(base, proposal)


def _merge_entries(
    base: dict[str, Value], current: dict[str, Value], proposed: dict[str, Value]
) -> tuple[dict[str, Value], list[str]]:
    """`current` with each entry that the proposal changed, and the keys that both changed differently."""
    merged, clashes = dict(current), []
    for key in base | proposed:
        if proposed.get(key) == base.get(key):
            continue
        if current.get(key) not in (base.get(key), proposed.get(key)):
            clashes.append(key)
        if key in proposed:
            merged[key] = proposed[key]
        else:
            merged.pop(key, None)
    return merged, clashes
