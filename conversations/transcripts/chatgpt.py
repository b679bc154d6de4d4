"""One conversation of ChatGPT's export."""

from typing import Any

from conversations.transcripts.branches import live_branch
from conversations.transcripts.messages import Message, tool_call, tool_result

NOT_SPEECH = ("thoughts", "reasoning_recap", "user_editable_context", "model_editable_context")


def fits(record: Any) -> bool:
    return "mapping" in record


def read(record: Any) -> tuple[str, list[Message]]:
    nodes = record["mapping"]
    leaf = record.get("current_node") or next(reversed(nodes), None)
    messages: list[Message] = []
    for node in live_branch(nodes, leaf, lambda node: node.get("parent")):
        message = node.get("message")
        if not message or _is_hidden(message):
            continue
        role, text = message["author"]["role"], _text(message["content"])
        if role == "tool":
            # Older reasoning models kept their thinking in a tool's turn that nothing had called.
            if messages and (messages[-1].get("tool_calls") or messages[-1]["role"] == "tool"):
                messages.append(tool_result(text))
        elif role == "assistant" and message.get("recipient", "all") != "all":
            messages.append(tool_call(message["recipient"], text))
        else:
            messages.append({"role": role, "content": text})
    return record.get("title") or "", messages


def _is_hidden(message: Any) -> bool:
    hidden = (message.get("metadata") or {}).get("is_visually_hidden_from_conversation")
    return hidden or message["content"].get("content_type") in NOT_SPEECH or message.get("channel") == "analysis"


def _text(content: Any) -> str:
    if "parts" not in content:
        return content.get("text") or content.get("result") or ""
    return "\n".join(
        part if isinstance(part, str) else part.get("text", "[image]") for part in content["parts"] if part
    )
