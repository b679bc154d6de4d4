"""One reply: following it as it is written, and stopping, confirming or retrying it."""

import json
import threading
import time
from collections.abc import Iterator

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path

from cadau import markdown
from cadau.query import whole_number
from cadau.workspaces.access import Actor
from cadau.workspaces.page import page
from conversations.access.conversations import get_round
from conversations.actions.rounds import answer_confirmation, retry_round, stop_round
from conversations.agent import live, turn
from conversations.models.round import Round, Status
from conversations.pages.thread import turn_of

# Each stream holds one of the server's threads. Past this many a page gets one snapshot, and asks again in a second.
STREAMS = 64
STREAM_SECONDS = 25
FRAME_SECONDS = 0.04
CHANGED = "event: changed\ndata:\n\n"

_streams: set[object] = set()
_lock = threading.Lock()


def _shown(request: HttpRequest, actor: Actor, round: Round) -> HttpResponse:
    return render(request, "messages/_turn.html", {"conversation": round.conversation, "turn": turn_of(actor, round)})


@page()
def show(request: HttpRequest, actor: Actor, round_id: int) -> HttpResponse:
    return _shown(request, actor, get_round(actor, round_id))


@page()
def material(request: HttpRequest, actor: Actor, round_id: int) -> HttpResponse:
    return render(request, "messages/_material.html", {"round": get_round(actor, round_id)})


@page(methods="POST")
def stop(request: HttpRequest, actor: Actor, round_id: int) -> HttpResponse:
    round = get_round(actor, round_id)
    stop_round(actor=actor, round=round)
    return _shown(request, actor, round)


@page(methods="POST")
def retry(request: HttpRequest, actor: Actor, round_id: int) -> HttpResponse:
    round = retry_round(actor=actor, round=get_round(actor, round_id), content=request.POST.get("content"))
    turn.start(actor, round)
    return _shown(request, actor, round)


@page(methods="POST")
def confirm(request: HttpRequest, actor: Actor, round_id: int, step_id: int) -> HttpResponse:
    confirmed = request.POST.get("answer") == "confirm"
    round = answer_confirmation(actor=actor, round=get_round(actor, round_id), step_id=step_id, confirmed=confirmed)
    turn.start(actor, round)
    return _shown(request, actor, round)


@page()
def follow(request: HttpRequest, actor: Actor, round_id: int) -> StreamingHttpResponse:
    """Server-sent events: `draft` with the text so far as HTML, then `changed` when the page should load the round."""
    round = get_round(actor, round_id)
    seen = whole_number(request.GET, "revision", default=1)
    events = _events(round) if round.status == Status.RUNNING and round.revision == seen else iter([CHANGED])
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(events, content_type="text/event-stream", headers=headers)


def _events(round: Round) -> Iterator[str]:
    ticket = object()
    with _lock:
        if len(_streams) < STREAMS:
            _streams.add(ticket)
    try:
        draft = live.draft_of(round)
        yield f"retry: {100 if ticket in _streams else 1000}\n{_draft_event(draft)}"
        if ticket in _streams:
            yield from _followed(round, draft)
    finally:
        _streams.discard(ticket)


def _followed(round: Round, sent: str) -> Iterator[str]:
    end = time.monotonic() + STREAM_SECONDS
    with live.following(round.pk) as channel:
        while time.monotonic() < end:
            began, news, draft = time.monotonic(), channel.news, channel.draft
            if channel.revision > round.revision:
                yield CHANGED
                return
            event = _draft_event(draft) if draft and draft != sent else ":\n\n"
            cost, sent = time.monotonic() - began, draft or sent
            yield event
            # Every frame renders the whole draft, so frames thin out until all streams together take a fifth of the
            # time. By the clock, so that they also give way when the machine is busy.
            time.sleep(min(max(FRAME_SECONDS, cost * 5 * len(_streams)), 5))
            channel.wait(news, 2)


def _draft_event(draft: str) -> str:
    return f"event: draft\ndata: {json.dumps(markdown.render(draft), ensure_ascii=False)}\n\n"


urlpatterns = [
    path("messages/rounds/<int:round_id>", show, name="round"),
    path("messages/rounds/<int:round_id>/follow", follow, name="follow_round"),
    path("messages/rounds/<int:round_id>/material", material, name="round_material"),
    path("messages/rounds/<int:round_id>/stop", stop, name="stop_round"),
    path("messages/rounds/<int:round_id>/retry", retry, name="retry_round"),
    path("messages/rounds/<int:round_id>/steps/<int:step_id>", confirm, name="confirm_step"),
]
