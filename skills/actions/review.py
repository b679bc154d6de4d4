"""Deciding on a proposal. `seen` is the stamp of the result that the reviewer read."""

from contextlib import suppress
from dataclasses import replace

from django.utils import timezone
from django.utils.translation import gettext as _

from audit.events import Action
from audit.record import record
from cadau.errors import Conflict, Forbidden, Invalid, Stale, TooLarge
from cadau.validation import require_storable
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from skills.access.proposals import Result, get_proposal, if_approved, if_merged, needs_another_reviewer
from skills.access.skills import get_version, load_files
from skills.actions.drafts import MAX_REASON, Origin, check
from skills.actions.notices import notify_review
from skills.actions.revisions import writing
from skills.actions.skills import create_skill, update_skill
from skills.actions.state import set_owner
from skills.actions.trigger_tests import add_tests
from skills.models.content import Writer
from skills.models.proposal import Outcome, Proposal
from skills.models.skill import Skill, SkillVersion
from skills.pack.document import Document
from skills.pack.secrets import mask

_ACTIONS = {
    Outcome.APPROVED: Action.REVIEW_APPROVED,
    Outcome.MERGED: Action.REVIEW_MERGED,
    Outcome.REJECTED: Action.REVIEW_REJECTED,
}


def approve_proposal(*, actor: Actor, proposal: Proposal, seen: str | None = None, comment: str = "") -> Proposal:
    with writing(actor):
        proposal = _still_open(actor, proposal)
        result = if_approved(actor, proposal)
        origin = replace(_origin(proposal), evidence=proposal.evidence)
        if result.skill and proposal.restores:
            if get_version(result.skill, proposal.restores).withdrawn_at:
                message = _("Version %(number)d was withdrawn, so it cannot come back.")
                raise Conflict(message % {"number": proposal.restores})
            if result.skill.version == proposal.base_version:
                origin = replace(origin, restores=proposal.restores)
        _publish(actor, result, origin, seen)
        return _decide(actor, proposal, Outcome.APPROVED, comment)


def merge_proposal(*, actor: Actor, proposal: Proposal, seen: str | None = None, comment: str = "") -> Proposal:
    """Add what a proposed skill says to the one that it resembles, instead of making a second."""
    with writing(actor):
        proposal = _still_open(actor, proposal)
        result = if_merged(actor, proposal)
        if result is None:
            raise Conflict(_("There is no similar, editable skill to merge this into."))
        _publish(actor, result, _origin(proposal), seen)
        return _decide(actor, proposal, Outcome.MERGED, comment)


def reject_proposal(*, actor: Actor, proposal: Proposal, comment: str = "") -> Proposal:
    with writing(actor):
        return _decide(actor, _still_open(actor, proposal), Outcome.REJECTED, comment)


def edit_proposal(*, actor: Actor, proposal: Proposal, document: Document, seen: str | None = None) -> Proposal:
    """Replace what approving would publish. From then on the proposal counts as made from the current version."""
    with writing(actor):
        proposal = _still_open(actor, proposal)
        result = if_approved(actor, proposal)
        _require_seen(result, seen)
        if document == result.document:
            return proposal
        # As a person's words, they are safe from being rewritten by a later deposit.
        origin = replace(_origin(proposal), written_by=Writer.PERSON)
        check(document, load_files(result.files), origin).store_in(proposal)
        proposal.base_version = result.skill.version if result.skill else None
        proposal.edits += 1
        if actor.workspace.review_every_change and proposal.author != actor.user:
            # Or one person could rewrite another's proposal, and approve their own words.
            proposal.author = actor.user
            notify_review(proposal)
        proposal.save()
        record(actor, Action.REVIEW_EDITED, proposal)
    return proposal


def _still_open(actor: Actor, proposal: Proposal) -> Proposal:
    actor.require_write(Role.EDITOR)
    proposal = get_proposal(actor, proposal.pk)
    if not proposal.is_open:
        raise Conflict(_("This proposal is already decided."))
    return proposal


def _origin(proposal: Proposal) -> Origin:
    return Origin(proposal.reason[:MAX_REASON], proposal.written_by, proposal.conversation_id, reviewed=True)


def _require_seen(result: Result, seen: str | None) -> None:
    if seen not in (None, result.stamp):
        raise Stale(_("The proposal or its skill has changed since you read it. Read it again before you decide."))
    if seen is None and result.conflicts:
        raise Conflict(_("This would overwrite a newer change. Read the proposal, and send its ETag in If-Match."))


def _publish(actor: Actor, result: Result, origin: Origin, seen: str | None) -> None:
    proposal, files = result.proposal, load_files(result.files)
    if needs_another_reviewer(actor, proposal):
        raise Forbidden(_("This workspace reviews every change, so someone other than its author must approve it."))
    _require_seen(result, seen)
    if result.skill:
        skill = update_skill(
            actor=actor, skill=result.skill, changes=result.document, files=files, replace_files=True, origin=origin
        )
    else:
        skill = create_skill(
            actor=actor,
            document=result.document,
            files=files,
            source=proposal.source,
            slug=proposal.slug,
            origin=origin,
        )
    if result.skill is None or skill.version != result.skill.version:
        _credit_author(actor, proposal, skill)
    # A skill that already has all the tests it can hold still gets its change.
    with suppress(TooLarge):
        add_tests(actor=actor, skill=skill, tests=proposal.tests)
    proposal.skill, proposal.published_version = skill, skill.version


def _credit_author(actor: Actor, proposal: Proposal, skill: Skill) -> None:
    """The history names who wrote the change. The audit trail names who published it."""
    if proposal.author is None:
        return
    SkillVersion.objects.filter(id=skill.pk, version=skill.version).update(history_user=proposal.author)
    if skill.version == 1 and actor.workspace.memberships.filter(user=proposal.author).exists():
        set_owner(actor=actor, skill=skill, owner=proposal.author)


def _decide(actor: Actor, proposal: Proposal, outcome: Outcome, comment: str) -> Proposal:
    require_storable(comment, "comment")
    if len(comment) > MAX_REASON:
        raise Invalid(_("The comment is over %(limit)d characters.") % {"limit": MAX_REASON}, field="comment")
    proposal.status, proposal.comment = outcome, mask(comment.strip()).text
    proposal.decided_by, proposal.decided_at = actor.user, timezone.now()
    proposal.save()
    published = {"version": proposal.published_version} if proposal.published_version else {}
    record(actor, _ACTIONS[outcome], proposal, **published)
    return proposal
