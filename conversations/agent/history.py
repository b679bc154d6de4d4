"""The conversation so far, as the model is sent it."""

import base64
from collections.abc import Iterator
from typing import Any

from conversations.access.conversations import messages_of
from conversations.agent import limits
from conversations.agent.files import File
from conversations.models.conversation import Attachment, Message
from conversations.models.round import Round, Status

# Images are costly, so only the latest of earlier rounds are sent again.
EARLIER_IMAGES = 3

Chat = dict[str, Any]


def history_for(round: Round, room: int) -> list[Chat]:
    """The round itself, and as many whole earlier turns as fit in `room` characters."""
    images = EARLIER_IMAGES
    # An image that a model cannot read must not fail every later round too.
    failed = set(round.conversation.rounds.filter(status=Status.FAILED).values_list("pk", flat=True))
    turns: list[list[Chat]] = []
    for request, *rest in _turns_backwards(round):
        files = list(request.attachments.all())
        shown = [file for file in files if file.kind == Attachment.Kind.IMAGE]
        if turns:
            shown = [] if request.round_id in failed else shown[:images]
            images -= len(shown)
        text = "\n\n".join(filter(None, [request.content, *(_describe(file, len(files)) for file in files)]))
        answers = _answered(rest)
        if len(text) + size_of(answers) > room and turns:
            # What was said outlasts the steps between, which are most of a long turn.
            answers = [answer for answer in answers if answer["role"] == "assistant" and "tool_calls" not in answer][
                -1:
            ]
        room -= len(text) + size_of(answers)
        if room < 0 and turns:
            break
        parts = [{"type": "text", "text": text}, *map(_image_part, shown)]
        turns.append([{"role": "user", "content": parts}, *answers])
    return _alternating([message for turn in reversed(turns) for message in turn])


def _turns_backwards(round: Round) -> Iterator[list[Message]]:
    """Each of the user's messages with what followed it."""
    following: list[Message] = []
    for message in messages_of(round.conversation).exclude(role="system").reverse().iterator(100):
        following.append(message)
        if message.role == "user":
            yield following[::-1]
            following = []


def _answered(messages: list[Message]) -> list[Chat]:
    """Servers refuse a call without its result right after it, and imported logs have both kinds of orphan."""
    chat: list[Chat] = []
    results: dict[str, Chat] = {}
    for message in reversed(messages):
        if message.role == "tool":
            results[message.tool_call_id] = message.as_chat()
            continue
        calls = [call for call in message.tool_calls if call["id"] in results]
        chat += [results[call["id"]] for call in reversed(calls)]
        if calls:
            chat.append(message.as_chat() | {"tool_calls": calls})
        elif message.content:
            chat.append({"role": "assistant", "content": message.content})
    return chat[::-1]


def _alternating(chat: list[Chat]) -> list[Chat]:
    """Many chat templates refuse two messages in a row from one side, and text-only servers a list of parts."""
    joined: list[Chat] = []
    for message in chat:
        last = joined[-1] if joined else {"role": ""}
        if last["role"] == message["role"] == "user":
            last["content"] += message["content"]
        elif last["role"] == message["role"] == "assistant":
            last |= message | {"content": "\n\n".join(filter(None, [last["content"], message["content"]]))}
        else:
            joined.append(message)
    for message in joined:
        if message["role"] == "user" and all(part["type"] == "text" for part in message["content"]):
            message["content"] = "\n\n".join(part["text"] for part in message["content"])
    return joined


def size_of(chat: list[Chat]) -> int:
    return sum(_length(message["content"] or "") + len(str(message.get("tool_calls", ""))) for message in chat)


def _length(content: str | list[Chat]) -> int:
    return len(content) if isinstance(content, str) else sum(len(part.get("text", "")) for part in content)


def _describe(file: Attachment, sharing: int) -> str:
    if file.kind == Attachment.Kind.IMAGE:
        return f"[Attached image: {file.name}]"
    if file.kind == Attachment.Kind.FILE:
        return f"[Attached file: {file.name}, {file.size} bytes. You cannot read it, but a script or a request can.]"
    text, most = File(file.name, bytes(file.data)).text, limits.HISTORY_CHARACTERS // 2 // sharing
    cut = f"\n[Only the first {most} of {len(text)} characters are shown. Say so.]" if len(text) > most else ""
    return f"[Attached file: {file.name}]\n{text[:most]}{cut}\n[End of {file.name}]"


def _image_part(file: Attachment) -> Chat:
    encoded = base64.b64encode(file.data).decode()
    return {"type": "image_url", "image_url": {"url": f"data:{file.media_type};base64,{encoded}"}}
