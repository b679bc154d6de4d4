from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _

from cadau.errors import Invalid
from cadau.jobs.access import get_job
from cadau.jobs.actions import retry_job
from cadau.query import optional_id
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import go, is_htmx, page
from conversations.access.conversations import get_conversation
from conversations.access.deposits import cards, deposits_of, find_target, get_deposit, updatable_skills
from conversations.actions.deposits import choose_target, discard_preview, start_deposit, undo_deposit
from conversations.actions.publishing import Pending, publish_preview
from conversations.models.deposit import Outcome
from skills.access.changes import compare
from skills.access.skills import get_skill, get_version
from skills.models.content import with_document
from skills.models.proposal import Proposal
from skills.models.skill import Skill
from skills.pack import rules

FOUND = 8


@page(Role.EDITOR, "POST")
def start(request: HttpRequest, actor: Actor, conversation_id: int) -> HttpResponse:
    conversation = get_conversation(actor, conversation_id)
    # A button has one name and value, so that of a preview carries the skill's id.
    preview = "preview" in request.POST
    skill = _chosen_skill(request, actor, "preview" if preview else "skill")
    job = start_deposit(actor=actor, conversation=conversation, skill=skill, preview=preview)
    return _cards(request, actor, job.pk) if is_htmx(request) else go(request, actor, "conversation", conversation.pk)


@page(Role.EDITOR)
def targets(request: HttpRequest, actor: Actor, conversation_id: int) -> HttpResponse:
    """The skills that the Deposit menu offers to update."""
    conversation, typed = get_conversation(actor, conversation_id), request.GET.get("q", "").strip()
    named = updatable_skills(actor).filter(name__icontains=typed).only("name").order_by("name")[:FOUND]
    skills = named if typed else find_target(actor, conversation, "")[1]
    return render(request, "deposit/_targets.html", {"skills": skills})


@page(methods="GET POST")
def card(request: HttpRequest, actor: Actor, job_id: int) -> HttpResponse:
    deposit = get_deposit(actor, job_id)
    if request.method != "POST":
        return _cards(request, actor, job_id)
    shown = [job_id]
    match request.POST.get("do", "choose"):
        case "choose":
            shown.append(choose_target(actor=actor, deposit=deposit, skill=_chosen_skill(request, actor)).pk)
        case "undo":
            undo_deposit(actor=actor, deposit=deposit)
        case "publish":
            publish_preview(actor=actor, deposit=deposit)
        case "discard":
            discard_preview(actor=actor, deposit=deposit)
        case "retry":
            retry_job(actor=actor, job=get_job(actor, job_id))
        case _unknown:
            raise Invalid(_("There is no such action."))
    return (
        _cards(request, actor, *shown)
        if is_htmx(request)
        else go(request, actor, "conversation", deposit.conversation_id)
    )


@page()
def preview(request: HttpRequest, actor: Actor, job_id: int) -> HttpResponse:
    deposit = get_deposit(actor, job_id)
    if deposit.outcome != Outcome.PREVIEW:
        return go(request, actor, "conversation", deposit.conversation_id)
    pending = Pending.of(deposit)
    document = pending.document
    context = {"deposit": deposit, "pending": pending, "findings": rules.check(document) if not deposit.skill else []}
    if deposit.skill and pending.base_version:
        base = get_version(deposit.skill, pending.base_version)
        context["changes"] = compare(base, with_document(Proposal(files=base.files), document))
    return render(request, "deposit/preview.html", context)


def _chosen_skill(request: HttpRequest, actor: Actor, field: str = "skill") -> Skill | None:
    return get_skill(actor, skill_id) if (skill_id := optional_id(request.POST, field)) else None


def _cards(request: HttpRequest, actor: Actor, *job_ids: int) -> HttpResponse:
    return render(request, "deposit/_cards.html", {"cards": cards(actor, deposits_of(actor).filter(pk__in=job_ids))})


urlpatterns = [
    path("messages/<int:conversation_id>/deposit", start, name="start_deposit"),
    path("messages/<int:conversation_id>/deposit/targets", targets, name="deposit_targets"),
    path("deposits/<int:job_id>", card, name="deposit"),
    path("deposits/<int:job_id>/preview", preview, name="deposit_preview"),
]
