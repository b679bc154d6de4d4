from http import HTTPStatus

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _

from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import go, page
from conversations.access.conversations import get_conversation
from conversations.access.tour import guide_for
from conversations.actions.tour import ask_again, end_tour, open_sample
from conversations.agent import turn
from skills.actions.usage import flush_uses


@page(Role.EDITOR, "POST")
def sample(request: HttpRequest, actor: Actor) -> HttpResponse:
    return go(request, actor, "conversation", open_sample(actor=actor).pk)


@page(Role.EDITOR, "POST")
def ask(request: HttpRequest, actor: Actor) -> HttpResponse:
    round = ask_again(actor=actor)
    turn.start(actor, round)
    return go(request, actor, "conversation", round.conversation_id)


@page(Role.EDITOR)
def guide(request: HttpRequest, actor: Actor, conversation_id: int) -> HttpResponse:
    """A conversation changes without a reload, so its guide asks whether it is still right."""
    conversation = get_conversation(actor, conversation_id)
    flush_uses()
    progress = guide_for(actor, conversation_id=conversation.pk)
    if progress and progress.stamp == request.GET.get("shown"):
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return render(request, "insights/_guide.html", {"conversation": conversation})


@page(Role.EDITOR, "POST")
def dismiss(request: HttpRequest, actor: Actor) -> HttpResponse:
    if end_tour(actor=actor, archive="archive" in request.POST):
        messages.success(request, _("The sample skill is archived."))
    return go(request, actor, "skills")


urlpatterns = [
    path("first-steps/sample", sample, name="open_sample"),
    path("first-steps/ask", ask, name="ask_again"),
    path("first-steps/guide/<int:conversation_id>", guide, name="tour_guide"),
    path("first-steps/dismiss", dismiss, name="dismiss_tour"),
]
