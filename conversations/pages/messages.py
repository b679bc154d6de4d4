"""Messages: the list of conversations, one conversation, and sending to it."""

from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from cadau.paging import paginate
from cadau.query import optional_id
from cadau.workspaces.access import Actor
from cadau.workspaces.endpoints import chat_endpoint
from cadau.workspaces.page import go, is_htmx, page
from conversations.access.agents import agents_of, get_agent
from conversations.access.conversations import conversations_of, get_attachment, get_conversation, with_mention
from conversations.actions.conversations import choose_agent, delete_conversation, rename_conversation
from conversations.actions.rounds import read_uploads, send_message
from conversations.agent import limits, turn
from conversations.models.agent import Agent
from conversations.models.conversation import Attachment, Conversation
from conversations.pages.thread import turn_of, window
from skills.access.skills import live_skills
from skills.downloads import file_response
from skills.pack.trigger_notes import split_notes

SUGGESTIONS = 4


def _chosen_agent(actor: Actor, query: Any) -> Agent | None:
    return get_agent(actor, agent_id) if (agent_id := optional_id(query, "agent")) else None


def _listed(request: HttpRequest, actor: Actor) -> dict[str, Any]:
    search = request.GET.get("q", "")
    page = paginate(with_mention(conversations_of(actor, search), search), request.GET)
    groups = [(period, list(rows)) for period, rows in groupby(page.rows, _period)]
    return {"page": page, "groups": groups}


def _period(conversation: Conversation) -> str:
    day = timezone.localdate(conversation.updated_at)
    age = (timezone.localdate() - day).days
    if age < 2:
        return _("Yesterday") if age == 1 else _("Today")
    return _("Past week") if age <= 7 else date_format(day, "YEAR_MONTH_FORMAT")


def _suggestions(actor: Actor) -> list[str]:
    """A trigger phrase of each of the latest skills, in the reader's language where it has one."""
    chinese = (get_language() or "").startswith("zh")
    notes = live_skills(actor).order_by("-revision").values_list("description", flat=True)[: SUGGESTIONS * 3]
    offered = [split_notes(text).phrases for text in notes]
    best = (min(phrases, key=lambda phrase: phrase.isascii() == chinese) for phrases in offered if phrases)
    return list(dict.fromkeys(best))[:SUGGESTIONS]


def _chat(request: HttpRequest, actor: Actor, conversation: Conversation | None, **context: Any) -> HttpResponse:
    context |= {"conversation": conversation, "current_id": conversation and conversation.pk, "limits": limits}
    context |= {"agents": agents_of(actor).only("name"), "has_model": chat_endpoint() is not None}
    return render(request, "messages/chat.html", context | _listed(request, actor))


@page()
def new_conversation(request: HttpRequest, actor: Actor) -> HttpResponse:
    agent = _chosen_agent(actor, request.GET)
    if "agent" not in request.GET and (latest := conversations_of(actor).filter(rounds__isnull=False).first()):
        agent = latest.agent
    return _chat(request, actor, None, agent=agent, suggestions=_suggestions(actor))


# Back must not show the conversation as it was first loaded.
@never_cache
@page()
def show(request: HttpRequest, actor: Actor, conversation_id: int) -> HttpResponse:
    conversation = get_conversation(actor, conversation_id)
    shown = window(actor, conversation, before=optional_id(request.GET, "before"), at=optional_id(request.GET, "at"))
    if is_htmx(request):
        return render(request, "messages/_window.html", {"conversation": conversation, "window": shown})
    return _chat(request, actor, conversation, agent=conversation.agent, window=shown)


@page()
def listing(request: HttpRequest, actor: Actor) -> HttpResponse:
    context = {"current_id": optional_id(request.GET, "current"), **_listed(request, actor)}
    return render(request, "messages/_list.html", context)


@page(methods="POST")
def send(request: HttpRequest, actor: Actor, conversation_id: int | None = None) -> HttpResponse:
    conversation = None if conversation_id is None else get_conversation(actor, conversation_id)
    previous = conversation.rounds.last() if conversation else None
    round = send_message(
        actor=actor,
        conversation=conversation,
        content=request.POST.get("content", ""),
        files=read_uploads(request.FILES.getlist("files")),
        agent=_chosen_agent(actor, request.POST),
    )
    turn.start(actor, round)
    if conversation is None or not is_htmx(request) or "reload" in request.POST:
        return go(request, actor, "conversation", round.conversation_id)
    closed = turn_of(actor, previous) if previous and previous.is_open else None
    context = {"conversation": conversation, "turn": turn_of(actor, round), "closed": closed}
    return render(request, "messages/_sent.html", context)


@page(methods="POST")
def change(request: HttpRequest, actor: Actor, conversation_id: int) -> HttpResponse:
    conversation = get_conversation(actor, conversation_id)
    if "agent" in request.POST:
        choose_agent(actor=actor, conversation=conversation, agent=_chosen_agent(actor, request.POST))
        return HttpResponse(status=204)
    rename_conversation(actor=actor, conversation=conversation, title=request.POST.get("title", ""))
    return go(request, actor, "conversation", conversation_id)


@page(methods="POST")
def delete(request: HttpRequest, actor: Actor, conversation_id: int) -> HttpResponse:
    delete_conversation(actor=actor, conversation=get_conversation(actor, conversation_id))
    return go(request, actor, "messages")


@page()
def download(request: HttpRequest, actor: Actor, attachment_id: int) -> HttpResponse:
    """Only a picture is shown in place. Anything else could be a page or a script, so it is only ever saved."""
    file = get_attachment(actor, attachment_id)
    is_image = file.kind == Attachment.Kind.IMAGE
    response = file_response(file.name, bytes(file.data), file.media_type if is_image else None, inline=is_image)
    response["Cache-Control"] = "private, max-age=3600"
    return response


urlpatterns = [
    path("messages", new_conversation, name="messages"),
    path("messages/list", listing, name="conversation_list"),
    path("messages/send", send, name="send_message"),
    path("messages/<int:conversation_id>", show, name="conversation"),
    path("messages/<int:conversation_id>/send", send, name="send_message"),
    path("messages/<int:conversation_id>/change", change, name="change_conversation"),
    path("messages/<int:conversation_id>/delete", delete, name="delete_conversation"),
    path("messages/files/<int:attachment_id>", download, name="attachment"),
]
