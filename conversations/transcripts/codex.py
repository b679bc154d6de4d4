"""A Codex rollout: Responses API items, among events that repeat them."""

import re
from typing import Any

from conversations.transcripts.messages import Message, tool_call, tool_result

# What the program sends under the user's role.
ADDED = re.compile(
    r"\s*(?:<(?:environment_context|user_instructions|turn_aborted|user_shell_command|skill|subagent_notification)>"
    r"|# AGENTS\.md instructions)"
)


def fits(record: Any) -> bool:
    return record.get("type") in ("session_meta", "response_item") and "payload" in record


def read(records: list[Any]) -> tuple[str, list[Message]]:
    messages: list[Message] = []
    turn_starts: list[int] = []
    for record in records:
        payload = record.get("payload") or {}
        if record.get("type") == "response_item" and (message := response_item(payload)):
            if message["role"] == "user":
                turn_starts.append(len(messages))
            messages.append(message)
        elif payload.get("type") == "thread_rolled_back":
            for _ in range(min(int(payload["num_turns"]), len(turn_starts))):
                del messages[turn_starts.pop() :]
    return "", messages


def response_item(item: Any) -> Message | None:
    kind, call_id = item.get("type", ""), item.get("call_id", "")
    if kind == "message" and item["role"] in ("user", "assistant"):
        parts = [item["content"]] if isinstance(item["content"], str) else item["content"]
        parts = [part for part in parts if not ADDED.match(part if isinstance(part, str) else part.get("text") or "")]
        return {"role": item["role"], "content": parts} if parts else None
    if kind in ("function_call", "custom_tool_call"):
        return tool_call(item["name"], item.get("arguments", item.get("input")), call_id)
    if kind == "local_shell_call":
        return tool_call("shell", {"command": item["action"]["command"]}, call_id)
    if kind.endswith("_call_output"):
        return tool_result(item.get("output"), call_id)
    return None
