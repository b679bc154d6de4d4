"""Chat completions. Every call streams, and only a reply that the server finished is accepted.

Reasoning fields are kept apart from the text. Thinking that a model writes inline, in tags, is still in the text:
`skills.pack.thinking.strip_thinking` takes it out.
"""

import json
import uuid
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from cadau.errors import ModelFailed
from cadau.i18n import gettext as _
from cadau.llm import wire
from cadau.llm.endpoint import Endpoint, Usage, estimate_tokens

SECONDS = 300
MAX_CHARACTERS = 400_000
IMAGE_TOKENS = 1000

Messages = Sequence[dict[str, Any]]
UsageHook = Callable[[Usage], None]
# How the core is handed the model: messages in, and the text of the reply out.
Model = Callable[[list[dict[str, Any]]], str]


@dataclass(frozen=True)
class Delta:
    text: str = ""
    thinking: str = ""


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str

    def as_dict(self) -> dict[str, Any]:
        return {"id": self.id, "type": "function", "function": {"name": self.name, "arguments": self.arguments}}


@dataclass(frozen=True)
class Reply:
    text: str
    thinking: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    usage: Usage = field(default_factory=Usage)


def stream(
    endpoint: Endpoint,
    messages: Messages,
    *,
    tools: Sequence[dict[str, Any]] = (),
    seconds: float = SECONDS,
    max_characters: int = MAX_CHARACTERS,
    on_usage: UsageHook | None = None,
) -> Generator[Delta | Reply, None, None]:
    """Deltas as they arrive, then the whole Reply. Closing the generator hangs up on the server.

    `on_usage` hears once of every request that the server took, finished or not.
    """
    body = {
        "messages": list(messages),
        "tools": list(tools) or None,
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    parts = _Parts()
    try:
        with wire.post(endpoint, "/chat/completions", body, seconds) as response:
            for chunk in wire.documents(response, endpoint):
                delta = parts.add(chunk)
                if parts.characters > max_characters:
                    raise ModelFailed(_("The model's reply is over %(limit)s characters.") % {"limit": max_characters})
                if delta.text or delta.thinking:
                    yield delta
            reply = parts.finished(messages)
    finally:
        if on_usage and parts.began:
            on_usage(parts.usage(messages))
    yield reply


def chat(endpoint: Endpoint, messages: Messages, **options: Any) -> Reply:
    """The whole reply, with `stream`'s options."""
    return next(event for event in stream(endpoint, messages, **options) if isinstance(event, Reply))


def complete(endpoint: Endpoint, messages: Messages, **options: Any) -> str:
    """The finished reply's text, with `stream`'s options."""
    text = chat(endpoint, messages, **options).text
    if not text.strip():
        raise ModelFailed(_("The model gave an empty reply."))
    return text


def usage_of(messages: Messages, chunks: Iterable[dict[str, Any]]) -> Usage:
    """What a reply that was relayed untouched cost."""
    parts = _Parts()
    for chunk in chunks:
        parts.add(chunk)
    return parts.usage(messages)


@dataclass
class _Call:
    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)


class _Parts:
    """A reply, put together from its chunks."""

    def __init__(self) -> None:
        self.text: list[str] = []
        self.thinking: list[str] = []
        self.calls: list[_Call] = []
        self.call_at: dict[int, _Call] = {}
        self.characters = 0
        self.began = False
        self.finish_reason = ""
        self.reported: Usage | None = None

    def add(self, chunk: dict[str, Any]) -> Delta:
        if chunk.get("usage"):
            self.reported = Usage.reported(chunk["usage"])
        if not chunk.get("choices"):
            return Delta()
        self.began = True
        choice = chunk["choices"][0]
        self.finish_reason = choice.get("finish_reason") or self.finish_reason
        piece = choice.get("delta") or choice.get("message") or {}
        delta = Delta(_text(piece.get("content")), _text(piece.get("reasoning_content") or piece.get("reasoning")))
        self.text.append(delta.text)
        self.thinking.append(delta.thinking)
        self.characters += len(delta.text) + len(delta.thinking)
        for call in piece.get("tool_calls") or ():
            self._add_call(call)
        return delta

    def _add_call(self, piece: dict[str, Any]) -> None:
        function, index, call_id = piece.get("function") or {}, piece.get("index") or 0, _text(piece.get("id"))
        name = _text(function.get("name"))
        call = self.call_at.get(index)
        # Some servers number every call 0, so a name under another id also starts a new call.
        if call is None or (name and call.name and call_id and call_id != call.id):
            call = self.call_at[index] = _Call()
            self.calls.append(call)
        arguments = function.get("arguments") or ""
        call.id, call.name = call.id or call_id, call.name or name
        call.arguments.append(_text(arguments if isinstance(arguments, str) else json.dumps(arguments)))
        self.characters += len(call_id) + len(name) + len(call.arguments[-1]) + 1

    def usage(self, messages: Messages) -> Usage:
        if self.reported:
            return self.reported
        written = [*self.text, *self.thinking, *(piece for call in self.calls for piece in call.arguments)]
        return Usage(sum(map(_prompt_tokens, messages)), estimate_tokens("".join(written)))

    def finished(self, messages: Messages) -> Reply:
        if not self.finish_reason:
            raise ModelFailed(wire.dropped() if self.began else wire.unreadable())
        if self.finish_reason == "length":
            raise ModelFailed(_("The model's reply was cut off at its length limit."))
        if self.finish_reason in ("content_filter", "sensitive"):
            raise ModelFailed(_("The model server's content filter stopped the reply."))
        if self.finish_reason in ("error", "abort", "network_error", "insufficient_system_resource"):
            raise ModelFailed(_("The model server gave up on the reply (%(reason)s).") % {"reason": self.finish_reason})
        calls = tuple(
            ToolCall(call.id or f"call_{uuid.uuid4().hex[:20]}", call.name, "".join(call.arguments) or "{}")
            for call in self.calls
        )
        return Reply("".join(self.text), "".join(self.thinking), calls, self.usage(messages))


def _text(content: Any) -> str:
    """Text that a database can hold, from a string or a list of parts."""
    if isinstance(content, list):
        content = "".join(part.get("text") or "" for part in content if part.get("type") == "text")
    return (content or "").replace("\0", "").encode(errors="replace").decode()


def _prompt_tokens(message: dict[str, Any]) -> int:
    content = message.get("content")
    images = sum(part.get("type") == "image_url" for part in content) if isinstance(content, list) else 0
    return estimate_tokens(_text(content) + str(message.get("tool_calls") or "")) + images * IMAGE_TOKENS
