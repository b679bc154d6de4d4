"""One ShareGPT conversation."""

import json
from typing import Any

from conversations.transcripts.messages import Message, tool_call
from skills.pack.thinking import strip_thinking

ROLES = {
    "human": "user",
    "gpt": "assistant",
    "chatgpt": "assistant",
    "bot": "assistant",
    "model": "assistant",
    "observation": "tool",
    "function_response": "tool",
}


def fits(record: Any) -> bool:
    return "conversations" in record


def read(record: Any) -> tuple[str, list[Message]]:
    messages: list[Message] = [{"role": "system", "content": record.get("system")}]
    for turn in record["conversations"]:
        speaker, value = turn.get("from") or turn["role"], turn.get("value", turn.get("content"))
        if speaker in ("function_call", "tool_call"):
            calls = json.loads(strip_thinking(value))
            turns = [tool_call(call["name"], call.get("arguments")) for call in calls if isinstance(calls, list)]
            turns = turns or [tool_call(calls["name"], calls.get("arguments"))]
            messages.append(turns[0] | {"tool_calls": [turn["tool_calls"][0] for turn in turns]})
        else:
            messages.append({"role": ROLES.get(speaker, speaker), "content": value})
    return record.get("title") or "", messages
