from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext as _

from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import go, page
from conversations.actions.tour import ask_again, dismiss_tour, open_sample
from conversations.agent import turn


@page(Role.EDITOR, "POST")
def sample(request: HttpRequest, actor: Actor) -> HttpResponse:
    conversation = open_sample(actor=actor)
    messages.info(request, _("This is a sample. Deposit it as a skill, then go back to Skills for the next step."))
    return go(request, actor, "conversation", conversation.pk)


@page(Role.EDITOR, "POST")
def ask(request: HttpRequest, actor: Actor) -> HttpResponse:
    round = ask_again(actor=actor)
    turn.start(actor, round)
    messages.info(request, _("A similar request, in a new conversation. See what it recalls, then go back to Skills."))
    return go(request, actor, "conversation", round.conversation_id)


@page(Role.EDITOR, "POST")
def dismiss(request: HttpRequest, actor: Actor) -> HttpResponse:
    dismiss_tour(actor=actor)
    return go(request, actor, "skills")


urlpatterns = [
    path("first-steps/sample", sample, name="open_sample"),
    path("first-steps/ask", ask, name="ask_again"),
    path("first-steps/dismiss", dismiss, name="dismiss_tour"),
]
