from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cadau.forms import refusals_on
from cadau.paging import paginate
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import go, page
from skills.access import proposals
from skills.actions.effects import effect_of
from skills.actions.review import approve_proposal, edit_proposal, merge_proposal, reject_proposal
from skills.models.proposal import Outcome, Proposal
from skills.pages.skill_form import SkillForm


class DecisionForm(forms.Form):
    do = forms.ChoiceField(choices=[(name, name) for name in ("approve", "merge", "reject")])
    seen = forms.CharField(required=False)
    comment = forms.CharField(label=gettext_lazy("Comment (optional)"), required=False)


@page(Role.EDITOR)
def queue(request: HttpRequest, actor: Actor) -> HttpResponse:
    status = request.GET.get("status") or Outcome.OPEN
    rows = paginate(proposals.list_proposals(actor, status), request.GET)
    return render(request, "review/queue.html", {"page": rows, "waiting": status == Outcome.OPEN})


@page(Role.EDITOR, "GET POST")
def proposal_page(request: HttpRequest, actor: Actor, proposal_id: int) -> HttpResponse:
    proposal = proposals.get_proposal(actor, proposal_id)
    form = DecisionForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            return _decide(request, actor, proposal, **form.cleaned_data)
        proposal = proposals.get_proposal(actor, proposal_id)
    context: dict[str, Any] = {"proposal": proposal, "form": form}
    if not proposal.is_open:
        return render(request, "review/decided.html", context | {"changes": proposals.past_changes(proposal)})
    merged = proposals.if_merged(actor, proposal)
    merging = merged is not None and request.GET.get("as") != "new"
    result = merged if merged and merging else proposals.if_approved(actor, proposal)
    context |= {"result": result, "merged": merged, "merging": merging}
    context["own"] = proposals.needs_another_reviewer(actor, proposal)
    context["effect"] = effect_of(actor=actor, skill=result.skill, document=result.document, extra_tests=proposal.tests)
    return render(request, "review/proposal.html", context)


def _decide(request: HttpRequest, actor: Actor, proposal: Proposal, do: str, seen: str, comment: str) -> HttpResponse:
    if do == "reject":
        reject_proposal(actor=actor, proposal=proposal, comment=comment)
        messages.success(request, _("Rejected. Nothing was published."))
        return go(request, actor, "review")
    publish = merge_proposal if do == "merge" else approve_proposal
    proposal = publish(actor=actor, proposal=proposal, seen=seen or None, comment=comment)
    messages.success(request, _("Published as version %(number)d.") % {"number": proposal.published_version})
    return go(request, actor, "skill", proposal.skill_id)


@page(Role.EDITOR, "GET POST")
def edit(request: HttpRequest, actor: Actor, proposal_id: int) -> HttpResponse:
    proposal = proposals.get_proposal(actor, proposal_id)
    if not proposal.is_open and request.method != "POST":
        return go(request, actor, "proposal", proposal.pk)
    result = proposals.if_approved(actor, proposal)
    form = SkillForm(request.POST or None, initial=SkillForm.values_of(result.document))
    if form.is_valid():
        with refusals_on(form):
            seen = request.POST.get("seen")
            edit_proposal(actor=actor, proposal=proposal, document=form.document(result.document), seen=seen)
            messages.success(request, _("Saved. The change still waits for a decision."))
            return go(request, actor, "proposal", proposal.pk)
    overtaken = form.is_bound and request.POST.get("seen") != result.stamp
    context = {"proposal": proposal, "result": result, "form": form, "overtaken": overtaken}
    return render(request, "review/edit.html", context)


urlpatterns = [
    path("review", queue, name="review"),
    path("review/<int:proposal_id>", proposal_page, name="proposal"),
    path("review/<int:proposal_id>/edit", edit, name="edit_proposal"),
]
