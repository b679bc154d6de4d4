"""Drafting a deposit, and deciding whether it is published at once, waits in Review, or stays a private preview."""

from dataclasses import asdict, dataclass
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from cadau.errors import Conflict, Held
from cadau.jobs.models import Job
from cadau.jobs.runner import Run
from cadau.workspaces.access import Actor
from cadau.workspaces.actions.spending import model_for
from cadau.workspaces.models.workspace import Role
from conversations.access.conversations import chat_messages
from conversations.access.deposits import get_deposit, hand_written_lines_lost, near_duplicate
from conversations.actions.deposits import which_skill
from conversations.distil.draft import NotReady, distil
from conversations.distil.similarity import fingerprint
from conversations.models.deposit import Deposit, Outcome
from skills.access.skills import get_skill, get_version, load_files
from skills.actions.drafts import Origin, check
from skills.actions.function_type import refresh_function_type
from skills.actions.proposals import propose
from skills.actions.revisions import writing
from skills.actions.skills import create_skill, require_editable, update_skill
from skills.actions.trigger_tests import add_tests
from skills.models.content import Source, document_of
from skills.models.proposal import Cause, Proposal
from skills.models.skill import Skill
from skills.pack.document import Document
from skills.pack.merge import merge_documents

MODEL_SECONDS = 240


@dataclass(frozen=True)
class Pending:
    """A draft on its way to the library."""

    document: Document
    drafted_by: str
    notes: list[str]
    tests: list[tuple[str, bool]]
    evidence: dict[str, int]
    """The message that supports a line, by the line's fingerprint."""
    base_version: int | None

    @classmethod
    def of(cls, deposit: Deposit) -> "Pending":
        return cls(**deposit.draft | {"document": Document(**deposit.draft["document"])})


def carry_out_deposit(*, actor: Actor, run: Run) -> None:
    actor.require_write(Role.EDITOR)
    deposit = get_deposit(actor, run.job.pk)
    pending = _draft(actor, deposit, run)
    revision = actor.workspace.revision
    similar = near_duplicate(actor, pending.document) if pending and not deposit.is_update else None
    with run.finishing() as job, writing(actor):
        # The conversation may have been deleted while the model wrote, or the question answered already.
        if get_deposit(actor, deposit.pk).outcome == Outcome.ANSWERED:
            deposit.outcome = Outcome.ANSWERED
        elif pending and deposit.wants_preview:
            deposit.outcome, deposit.draft = Outcome.PREVIEW, asdict(pending)
            deposit.notes = [_("The draft is ready. Only you can see it until you publish it."), *pending.notes]
        elif pending:
            _settle(actor, deposit, pending, similar, revision)
        deposit.save()
        job.drafted_by = pending.drafted_by if pending else ""
        vars(job).update(_job_fields(actor, deposit))


def publish_preview(*, actor: Actor, deposit: Deposit) -> Deposit:
    actor.require_write(Role.EDITOR)
    with writing(actor):
        deposit = get_deposit(actor, deposit.pk)
        if deposit.outcome != Outcome.PREVIEW:
            raise Conflict(_("This deposit is already settled."))
        _settle(actor, deposit, Pending.of(deposit), None, -1)
        deposit.draft = {}
        deposit.save()
        Job.objects.filter(pk=deposit.pk).update(**_job_fields(actor, deposit))
    return deposit


def _draft(actor: Actor, deposit: Deposit, run: Run) -> Pending | None:
    """None when the deposit has a question instead."""
    if deposit.is_update and deposit.skill is None:
        deposit.outcome, deposit.notes = Outcome.CHOOSE, [which_skill(deposit)]
        return None
    if deposit.skill:
        require_editable(actor, deposit.skill)
    conversation = deposit.conversation
    ids = list(conversation.messages.filter(pk__lte=deposit.last_message_id).values_list("pk", flat=True))
    current = document_of(deposit.skill) if deposit.skill else None
    model = model_for(actor.workspace, seconds=MODEL_SECONDS)
    try:
        draft = distil(chat_messages(conversation)[: len(ids)], model, current, run.report)
    except NotReady as not_ready:
        deposit.outcome, deposit.notes = Outcome.NOT_READY, [not_ready.reason, *not_ready.questions]
        return None
    evidence = {line: ids[turn] for line, turn in draft.support.items()}
    base_version = deposit.skill.version if deposit.skill else None
    return Pending(draft.document, draft.drafted_by, draft.notes, draft.tests, evidence, base_version)


def _settle(actor: Actor, deposit: Deposit, pending: Pending, similar: Skill | None, checked_revision: int) -> None:
    """Runs with the workspace's skills locked, so what it decides on cannot change before it is written."""
    skill = get_skill(actor, deposit.skill_id) if deposit.skill_id else None
    document, cause = pending.document, ""
    if skill:
        require_editable(actor, skill)
        base = document_of(get_version(skill, pending.base_version or skill.version))
        merged = merge_documents(base, document_of(skill), document)
        document = merged.document
        cause = (
            Cause.CONFLICT if merged.conflicts else Cause.HAND_EDITS if hand_written_lines_lost(skill, document) else ""
        )
    elif similar := similar or near_duplicate(actor, document, since_revision=checked_revision):
        cause = Cause.NEAR_DUPLICATE
    origin = _origin(deposit, pending, skill, document)
    try:
        if cause:
            draft = check(document, load_files(skill.files) if skill else {}, origin)
            source = skill.source if skill else Source.CONVERSATION
            proposal = propose(actor=actor, draft=draft, skill=skill, source=source, cause=cause, similar=similar)
            return _hold(deposit, pending, proposal)
        if skill:
            published = update_skill(actor=actor, skill=skill, changes=document, origin=origin)
        else:
            published = create_skill(actor=actor, document=document, source=Source.CONVERSATION, origin=origin)
            add_tests(actor=actor, skill=published, tests=pending.tests)
    except Held as held:
        return _hold(deposit, pending, Proposal.objects.get(pk=held.proposal_id))

    deposit.skill, shown = published, {"name": published.name, "version": published.version}
    if skill and published.version == skill.version:
        deposit.outcome = Outcome.UNCHANGED
        deposit.notes = [_("Nothing was found in this conversation to change in “%(name)s”.") % shown]
        return None
    deposit.outcome, deposit.version = Outcome.PUBLISHED, published.version
    said = _("Updated “%(name)s” to version %(version)d.") if skill else _("Saved the skill “%(name)s”.")
    paused = [_("The skill is paused, so no agent recalls it until someone resumes it.")] if published.paused else []
    deposit.notes = [said % shown, *paused, *pending.notes]
    refresh_function_type(actor=actor, skill=published)
    return None


def _hold(deposit: Deposit, pending: Pending, proposal: Proposal) -> None:
    proposal.notes, proposal.tests = pending.notes, pending.tests
    proposal.save(update_fields=["notes", "tests"])
    deposit.outcome, deposit.proposal = Outcome.HELD, proposal
    shown = {"name": proposal.name, "cause": proposal.get_cause_display()}
    deposit.notes = [_("“%(name)s” waits in Review. %(cause)s.") % shown, *pending.notes]


def _origin(deposit: Deposit, pending: Pending, skill: Skill | None, document: Document) -> Origin:
    """The reason does not quote the conversation, which is private. A line that the skill had keeps its support."""
    lines = set(map(fingerprint, document.body.split("\n")))
    had = set(map(fingerprint, skill.body_markdown.split("\n"))) if skill else set()
    evidence = {line: pk for line, pk in pending.evidence.items() if line not in had} | (
        skill.evidence if skill else {}
    )
    return Origin(
        reason=_("Updated from a conversation") if skill else _("Deposited from a conversation"),
        written_by=pending.drafted_by,
        conversation_id=deposit.conversation_id,
        evidence={line: pk for line, pk in evidence.items() if line in lines},
    )


def _job_fields(actor: Actor, deposit: Deposit) -> dict[str, Any]:
    slug = actor.workspace.slug
    result: dict[str, Any] = {"outcome": deposit.outcome}
    skill_id = deposit.skill_id if deposit.outcome in (Outcome.PUBLISHED, Outcome.UNCHANGED) else None
    if skill_id:
        result["url"] = reverse("skill", args=[slug, skill_id])
    elif deposit.proposal_id:
        result |= {"url": reverse("proposal", args=[slug, deposit.proposal_id]), "proposal_id": deposit.proposal_id}
    else:
        result |= {"url": reverse("conversation", args=[slug, deposit.conversation_id]), "choices": deposit.choices}
    return {"skill_id": skill_id, "notes": deposit.notes, "result": result}
