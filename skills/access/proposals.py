"""Loading what waits in Review."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cadau.errors import NotFound
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from skills.models.proposal import Proposal


def all_proposals(actor: Actor) -> QuerySet[Proposal]:
    actor.require(Role.EDITOR)
    return Proposal.objects.filter(workspace_id=actor.workspace_id)


def get_proposal(actor: Actor, proposal_id: int) -> Proposal:
    proposal = all_proposals(actor).select_related("author").filter(pk=proposal_id).first()
    if proposal is None:
        raise NotFound(_("There is no such proposal."))
    return proposal
