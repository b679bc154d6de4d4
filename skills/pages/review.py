from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import page
from skills.access.changes import compare
from skills.access.proposals import get_proposal


@page(Role.EDITOR)
def proposal_page(request: HttpRequest, actor: Actor, proposal_id: int) -> HttpResponse:
    proposal = get_proposal(actor, proposal_id)
    return render(request, "review/proposal.html", {"proposal": proposal, "changes": compare(proposal.skill, proposal)})


urlpatterns = [path("review/<int:proposal_id>", proposal_page, name="proposal")]
