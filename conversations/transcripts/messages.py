"""The one message shape: OpenAI chat messages, with thinking dropped and secrets masked."""

import json
import re
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from cadau.errors import Invalid
from cadau.i18n import gettext as _
from skills.pack.document import UNSTORABLE
from skills.pack.secret_context import QUESTION_TURNS, Said, open_question, secrets_said
from skills.pack.secrets import mask_found
from skills.pack.thinking import strip_thinking

Message = dict[str, Any]
Progress = Callable[[int, int], object]

ROLES = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "assistant": "assistant",
    "tool": "tool",
    "function": "tool",
}
TEXT_BLOCKS = {"text", "input_text", "output_text"}
ATTACHMENTS = {"image": "[image]", "audio": "[audio]", "file": "[file]", "document": "[file]"}
# Tools that do nothing but hold the model's reasoning, with or without an MCP server's prefix.
THINKING_TOOL = re.compile(r"(?:^|__|\.)(?:think|thinking|thought|scratchpad|sequential[_-]?thinking)$", re.IGNORECASE)
THINKING_FIELD = re.compile(r'"(?:inner_)?(?:thoughts?|thinking|reasoning)"')


def normalise(raw: Any, progress: Progress | None = None) -> list[Message]:
    """Read a list of OpenAI or Anthropic messages. `progress` hears how many texts of how many are masked."""
    if not isinstance(raw, list):
        raise Invalid(_("The messages must be a list."), field="messages")
    messages: list[Message] = []
    for number, entry in enumerate(raw, 1):
        try:
            messages += _read(entry)
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
            problem = _("Message %(number)s is not a chat message: it needs a known role, and text or tool calls.")
            raise Invalid(problem % {"number": number}, field="messages") from error
    return _masked(_without_thinking_tools(_paired(messages)), progress)


def tool_call(name: str, arguments: Any, call_id: Any = "") -> Message:
    """An assistant's turn that only calls a tool."""
    call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def tool_result(content: Any, call_id: Any = "") -> Message:
    return {"role": "tool", "tool_call_id": call_id, "content": content}


def _read(entry: Any) -> Iterator[Message]:
    role, content = ROLES[entry["role"].strip().lower()], entry.get("content")
    if role == "tool":
        yield tool_result(_output(content), _storable(entry.get("tool_call_id") or ""))
        return
    blocks = [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []
    # Anthropic sends results under the user's role, but they are not the user's words.
    for block in blocks:
        if block.get("type") == "tool_result":
            output = _output(block.get("content"))
            marked = f"Error: {output}" if block.get("is_error") and not output.lower().startswith("error") else output
            yield tool_result(marked, _storable(block.get("tool_use_id") or ""))
    text = _text(content)
    if role != "assistant":
        if text.strip():
            yield {"role": role, "content": text}
        return
    message: Message = {"role": role, "content": strip_thinking(text).strip() or None}
    if calls := list(_calls(entry, blocks)):
        message["tool_calls"] = calls
    if message["content"] or calls:
        yield message


def _calls(entry: Any, blocks: list[Any]) -> Iterator[dict[str, Any]]:
    found = [(call.get("id"), call.get("function") or call["custom"]) for call in entry.get("tool_calls") or []]
    found += [(block.get("id"), block) for block in blocks if block.get("type") == "tool_use"]
    if entry.get("function_call"):
        found.append(("", entry["function_call"]))
    for call_id, call in found:
        arguments = _without_thoughts(_plain_json(call.get("arguments", call.get("input")) or {}))
        yield tool_call(_storable(call["name"]), arguments, _storable(call_id or ""))["tool_calls"][0]


def _without_thoughts(arguments: str) -> str:
    """Some agents have the model think in an argument of every call. A single word there is a setting."""
    try:
        fields = json.loads(arguments) if THINKING_FIELD.search(arguments) else None
    except ValueError:
        return arguments
    if not isinstance(fields, dict):
        return arguments
    kept = {
        key: value
        for key, value in fields.items()
        if not (THINKING_FIELD.fullmatch(f'"{key}"') and isinstance(value, str) and re.search(r"[^!-~]", value))
    }
    return arguments if kept == fields else _plain_json(kept)


def _text(content: Any) -> str:
    if content is None or isinstance(content, str):
        return _storable(content or "")
    if not isinstance(content, list):
        raise TypeError(content)
    parts = []
    for block in content:
        kind = "text" if isinstance(block, str) else block.get("type", "text")
        if isinstance(block, dict) and block.get("thought") is True:  # Gemini's mark on a text block.
            continue
        if kind in TEXT_BLOCKS:
            parts.append(_storable(block if isinstance(block, str) else block["text"] or ""))
        else:
            parts += [mark for word, mark in ATTACHMENTS.items() if word in kind][:1]
    return "\n".join(parts)


def _output(content: Any) -> str:
    is_blocks = isinstance(content, list) and all(isinstance(block, dict) and "type" in block for block in content)
    output = _plain_json((is_blocks and _text(content)) or ("" if content is None else content))
    # Another model's reply, passed on by a tool. Further in, a tag is part of some file.
    return strip_thinking(output) if output.lstrip().startswith("<think") else output


def _plain_json(value: Any) -> str:
    """Text as it is, and JSON without \\u escapes, which would hide Chinese words and secrets from every later step."""
    if isinstance(value, str):
        if "\\u" not in value:
            return _storable(value)
        try:
            value = json.loads(value)
        except ValueError:
            return _storable(value)
    return _storable(json.dumps(value, ensure_ascii=False))


def _storable(text: Any) -> str:
    return UNSTORABLE.sub("", text if isinstance(text, str) else str(text))


def _paired(messages: list[Message]) -> list[Message]:
    """Give every call an id, and a result without one the id of the earliest call that still waits."""
    waiting: list[str] = []
    for number, message in enumerate(messages):
        if calls := message.get("tool_calls"):
            for position, call in enumerate(calls):
                call["id"] = call["id"] or f"call_{number}_{position}"
            waiting = [call["id"] for call in reversed(calls)]
        elif message["role"] == "tool" and not message["tool_call_id"]:
            message["tool_call_id"] = waiting.pop() if waiting else f"call_{number}"
    return messages


def _without_thinking_tools(messages: list[Message]) -> list[Message]:
    kept = []
    dropped: set[str] = set()
    for message in messages:
        calls = message.pop("tool_calls", [])
        for call in calls:
            # Some logs use an id again for a later call.
            (dropped.add if THINKING_TOOL.search(call["function"]["name"]) else dropped.discard)(call["id"])
        if real := [call for call in calls if not THINKING_TOOL.search(call["function"]["name"])]:
            message["tool_calls"] = real
        if message["tool_call_id"] not in dropped if message["role"] == "tool" else message["content"] or real:
            kept.append(message)
    return kept


def _masked(messages: list[Message], progress: Progress | None) -> list[Message]:
    places, found = list(_places(messages)), []
    for done, (_holder, _key, said) in enumerate(places):
        if progress:
            progress(done, len(places))
        found.append((said.text, secrets_said(said)))
    for (holder, key, _said), masked in zip(places, mask_found(found, {}), strict=True):
        holder[key] = masked.text
    return messages


def _places(messages: list[Message]) -> Iterator[tuple[dict[str, Any], str, Said]]:
    """Every text, and where it stands."""
    calls: list[dict[str, Any]] = []
    arguments: dict[str, str] = {}
    earlier: deque[tuple[str, str]] = deque(maxlen=QUESTION_TURNS)
    for message in messages:
        role, text = message["role"], message["content"]
        for call in message.get("tool_calls", []):
            calls.append(call["function"])
            arguments[call["id"]] = call["function"]["arguments"]
        if text and role == "tool":
            yield message, "content", Said(text, role, arguments.get(message["tool_call_id"], ""))
        elif text:
            yield message, "content", Said(text, role, open_question(earlier) if role == "user" else "")
            earlier.appendleft((role, text))
    yield from ((call, "arguments", Said(call["arguments"])) for call in calls)
