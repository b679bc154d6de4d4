"""“Save this as a skill”: the one case in which the gateway stores messages, and answers in the model's place."""

import json
import time
import uuid
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from cadau.errors import Forbidden
from cadau.workspaces.access import Actor
from cadau.workspaces.links import absolute_url
from cadau.workspaces.models.workspace import Role
from conversations.access.conversations import conversations_of
from conversations.actions.conversations import create_conversation
from conversations.actions.deposits import deposit_if_asked
from conversations.distil.intent import detect
from conversations.gateway.chat import Chat
from conversations.gateway.rounds import Round, remember, round_before
from conversations.models.conversation import Conversation
from conversations.transcripts.messages import normalise
from skills.pack.language import language_of


def answer_if_deposit(request: HttpRequest, actor: Actor, chat: Chat) -> HttpResponse | None:
    # With no reply before it there is no work to save. Apps' own prompts, such as for a title, quote chats that way.
    if not chat.opens_round or all(message.get("role") != "assistant" for message in chat.messages):
        return None
    asks = detect(chat.said[-1].text) is not None
    # Else it may answer the last round's "which skill?".
    earlier = None if asks else _stored_last_round(actor, chat)
    if not asks and earlier is None:
        return None
    # Apps seldom send Accept-Language.
    with translation.override("zh-hans" if language_of(chat.said[-1].text) == "zh" else "en"):
        try:
            actor.require_write(Role.EDITOR)
        except Forbidden as refusal:
            return _completion(chat, _("No skill was saved. %(cause)s") % {"cause": refusal}) if asks else None
        return _deposit(request, actor, chat, earlier)


def _stored_last_round(actor: Actor, chat: Chat) -> Conversation | None:
    before = round_before(actor, chat)
    if before is None or before.conversation_id is None:
        return None
    return conversations_of(actor).filter(pk=before.conversation_id).first()


def _deposit(request: HttpRequest, actor: Actor, chat: Chat, earlier: Conversation | None) -> HttpResponse | None:
    # The system prompt is the app's own, and no part of the work.
    messages = [] if earlier else [one for one in normalise(chat.messages) if one["role"] != "system"]
    with transaction.atomic():
        conversation = earlier or create_conversation(actor=actor, messages=messages)
        asked = deposit_if_asked(actor=actor, conversation=conversation, message=chat.said[-1].text)
    if asked is None or asked.job is None:
        return None
    remember(actor, chat.said[-1], Round(conversation_id=conversation.pk))
    url = absolute_url(reverse("conversation", args=[actor.workspace.slug, conversation.pk]), request)
    response = _completion(chat, asked.reply + "\n\n" + _("Follow it in Cadau: %(url)s") % {"url": url})
    response["X-Cadau-Job"] = asked.job.pk
    return response


def _completion(chat: Chat, text: str) -> HttpResponse:
    head = {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": int(time.time()), "model": "cadau"}
    message = {"role": "assistant", "content": text}
    usage = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
    if not chat.body.get("stream"):
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        return JsonResponse(head | {"object": "chat.completion", "choices": [choice], "usage": usage})
    chunks: list[dict[str, Any]] = [
        {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}], "usage": usage},
    ]
    events = [*(json.dumps(head | {"object": "chat.completion.chunk"} | chunk) for chunk in chunks), "[DONE]"]
    return HttpResponse("".join(f"data: {event}\n\n" for event in events), content_type="text/event-stream")
