"""A Claude Code session: one record a line, one line for each block of a reply."""

import re
from typing import Any

from conversations.transcripts.branches import live_branch
from conversations.transcripts.messages import Message

NOT_SPEECH = ("isMeta", "isCompactSummary", "isApiErrorMessage")
# What the program itself adds to a user's turn or to a result.
ADDED = re.compile(
    r"<(system-reminder|local-command-\w+|command-(?:name|message|args)|ide_\w+|task-notification)>.*?(?:</\1>|\Z)"
    r"|\[Request interrupted by user[^\]]{0,40}\]",
    re.DOTALL,
)


def fits(record: Any) -> bool:
    return "uuid" in record and "parentUuid" in record


def read(records: list[Any]) -> tuple[str, list[Message]]:
    nodes = {record["uuid"]: record for record in records if fits(record)}
    turns = [node for node in nodes.values() if node.get("type") in ("user", "assistant")]
    # A sub-agent's own log holds nothing but side chains.
    turns = [turn for turn in turns if not turn.get("isSidechain")] or turns
    leaf = turns[-1]["uuid"] if turns else None
    branch = live_branch(nodes, leaf, lambda node: node["parentUuid"] or node.get("logicalParentUuid"))
    live = {node["uuid"] for node in branch}
    live_replies = {node["message"].get("id") for node in branch if node.get("type") == "assistant"} - {None}

    messages: list[Message] = []
    calls: set[str] = set()
    replies: dict[str, Message] = {}
    for turn in turns:
        if any(turn.get(flag) for flag in NOT_SPEECH):
            continue
        message, blocks = turn["message"], _blocks(turn["message"]["content"])
        # Calls made in parallel, and their results, sit on side branches.
        if turn["type"] == "user":
            kept = [block for block in blocks if turn["uuid"] in live or block.get("tool_use_id") in calls]
            messages.append({"role": "user", "content": [_without_additions(block) for block in kept]})
        elif turn["uuid"] in live or message.get("id") in live_replies:
            calls.update(block["id"] for block in blocks if block["type"] == "tool_use")
            reply = replies.setdefault(message.get("id") or turn["uuid"], {"role": "assistant", "content": []})
            if not reply["content"]:
                messages.append(reply)
            reply["content"] += blocks
    titles = [title for record in records if (title := record.get("customTitle") or record.get("summary"))]
    return titles[-1] if titles else "", messages


def _blocks(content: Any) -> list[Any]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _without_additions(block: Any) -> Any:
    if block["type"] == "text":
        return block | {"text": ADDED.sub("", block["text"]).strip()}
    if block["type"] == "tool_result":
        return block | {"content": [_without_additions(inner) for inner in _blocks(block.get("content") or "")]}
    return block
