"""Holding a change for Review."""

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from audit.events import Action
from audit.record import record
from cadau.errors import Held
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from skills.access.proposals import all_proposals
from skills.actions.drafts import Draft
from skills.actions.notices import notify_review
from skills.models.proposal import Outcome, Proposal
from skills.models.skill import Skill


@transaction.atomic
def propose(
    *,
    actor: Actor,
    draft: Draft,
    skill: Skill | None,
    source: str,
    cause: str,
    similar: Skill | None = None,
    slug: str = "",
) -> Proposal:
    """Hold a draft of a new skill, or of the version after `skill`'s. Sending it again adds no second one."""
    actor.require_write(Role.EDITOR)
    same = {"skill": skill, "base_version": skill.version if skill else None, "author": actor.user}
    waiting = all_proposals(actor).filter(status=Outcome.OPEN, name=draft.document.name, **same)
    if repeated := next(filter(draft.matches, waiting), None):
        return repeated
    proposal = Proposal(
        **same,
        workspace=actor.workspace,
        slug=slug,
        evidence=skill.evidence if skill else {},
        similar=similar,
        source=source,
        cause=cause,
        reason=draft.origin.safe_reason,
    )
    draft.store_in(proposal)
    proposal.save()
    record(actor, Action.REVIEW_OPENED, proposal, cause=cause)
    notify_review(proposal)
    return proposal


def held(proposal: Proposal) -> Held:
    url = reverse("proposal", args=[proposal.workspace.slug, proposal.pk])
    return Held(_("The change is saved, and waits for a review."), proposal_id=proposal.pk, url=url)
