"""One chat of Open WebUI's export, where thinking and tool calls sit inside a reply's text."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from conversations.transcripts.branches import live_branch
from conversations.transcripts.codex import response_item
from conversations.transcripts.messages import Message, tool_call, tool_result

# Groups: the element's attributes, and its body after the summary.
TOOL_CALL = re.compile(
    r'<details\s+type="tool_calls"((?:\s+\w+="[^"]*")*)\s*>\s*(?:<summary>[^<]*</summary>)?(.*?)(?:</details>|\Z)',
    re.DOTALL,
)
ATTRIBUTE = re.compile(r'\s(\w+)="([^"]*)"')


def fits(record: Any) -> bool:
    return isinstance(record.get("chat", record).get("history"), dict)


def read(record: Any) -> tuple[str, list[Message]]:
    chat = record.get("chat", record)
    nodes = chat["history"]["messages"]
    leaf = chat["history"].get("currentId") or next(reversed(nodes), None)
    messages: list[Message] = []
    for node in live_branch(nodes, leaf, lambda node: node.get("parentId")):
        if node["role"] != "assistant":
            messages.append({"role": node["role"], "content": node.get("content")})
        elif node.get("output"):
            messages += filter(None, map(response_item, node["output"]))
        else:
            messages += _reply(node.get("content") or "")
    return chat.get("title") or record.get("title") or "", messages


def _reply(content: str) -> Iterator[Message]:
    position = 0
    for call in TOOL_CALL.finditer(content):
        attributes = dict(ATTRIBUTE.findall(call[1]))
        said = {"content": content[position : call.start()]}
        yield tool_call(attributes["name"], _unwrapped(attributes.get("arguments", "")), attributes.get("id")) | said
        yield tool_result(_unwrapped(attributes.get("result") or call[2]), attributes.get("id"))
        position = call.end()
    yield {"role": "assistant", "content": content[position:]}


def _unwrapped(escaped: str) -> Any:
    """Values are written as JSON, then escaped for HTML."""
    text = html.unescape(escaped).strip()
    try:
        return json.loads(text)
    except ValueError:
        return text
