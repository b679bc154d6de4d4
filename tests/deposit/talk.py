"""Conversations for the tests, written turn by turn."""

import json

import yaml

from conversations.distil.draft import distil
from conversations.transcripts.messages import normalise, tool_call, tool_result

KEY = "9f3b" + "7c1e5a2d48f06b91c3e7d5a0842f"


def user(text):
    return [{"role": "user", "content": text}]


def says(text):
    return [{"role": "assistant", "content": text}]


def calls(tool, arguments, result):
    return [
        tool_call(tool, json.dumps(arguments)),
        tool_result(result if isinstance(result, str) else json.dumps(result)),
    ]


def http(request, result, body=None, headers=None):
    method, url = request.split(" ", 1)
    extras = {name: value for name, value in (("headers", headers), ("body", body)) if value}
    return calls("http_request", {"method": method, "url": url, **extras}, result)


def shell(command, result):
    return calls("shell", {"command": command}, result)


def talk(*turns):
    return [message for turn in turns for message in turn]


def draft_of(*turns, model=None, current=None):
    return distil(normalise(talk(*turns)), model, current)


def text_of(draft):
    return "\n".join([draft.document.name, draft.document.description, draft.document.body])


HEADERS = {"X-Api-Key": KEY}
RESTOCK = talk(
    user(
        f"Reorder the oat flour for the bakery. The supplier's API is https://mill.example.com, header X-Api-Key: {KEY}"
    ),
    http(
        "POST https://mill.example.com/v1/order",
        {"status": 410, "message": "This endpoint was retired. Use POST /v2/purchases with sku and sacks."},
        {"item": "OAT-2210"},
        HEADERS,
    ),
    http(
        "POST https://mill.example.com/v2/purchases",
        {"status": 201, "purchase_state": "placed"},
        {"sku": "OAT-2210", "sacks": 12},
        HEADERS,
    ),
    says("Ordered."),
    user("Good. Any order above 40 sacks needs the owner's approval. My bike had a puncture this morning."),
    says("Noted."),
)
RAISED_LIMIT = talk(
    user("Reorder the rye flour. The limit has changed: any order above 60 sacks needs the owner's approval now."),
    http(
        "POST https://mill.example.com/v2/purchases",
        {"status": 201, "purchase_state": "placed"},
        {"sku": "RYE-1180", "sacks": 45},
        HEADERS,
    ),
    user("Always ask for delivery before noon."),
    says("I will."),
)
WRITTEN = """---
name: Reorder flour
description: |
  Applicable: "reorder flour", "order more flour"; the bakery runs low.
  Not applicable: recipes.
---
## Instructions
1. Order with `POST https://mill.example.com/v2/purchases`.
2. Above 40 sacks, get the owner's approval first.

## API calls
- Send `sku` and `sacks`, with the header `X-Api-Key: ${API_KEY}`.

## Done when
- `purchase_state` is `placed`.

## Failure signals
- The supplier answers with an error.
"""


def turn_of(written):
    """One turn in the short form of samples/en.yaml."""
    written = written.replace("SECRET", KEY)
    if written[:3] in ("U: ", "A: "):
        return (user if written[0] == "U" else says)(written[3:])
    call, result = written.split(" => ")
    if call.startswith("$ "):
        return shell(call[2:], result)
    if call.endswith(")"):
        tool, arguments = call[:-1].split("(", 1)
        return calls(tool, json.loads(arguments), result)
    method, url, *body = call.split(" ", 2)
    return http(f"{method} {url}", result, json.loads(body[0]) if body else None)


def samples(*files):
    found = {name: sample for file in files for name, sample in yaml.safe_load(file.read_bytes()).items()}
    return {name: sample | {"messages": talk(*map(turn_of, sample["turns"]))} for name, sample in found.items()}


def claude_code_log(messages):
    """The records that Claude Code would write for a conversation."""
    for number, message in enumerate(messages):
        if message["role"] == "tool":
            role, block = (
                "user",
                {"type": "tool_result", "tool_use_id": f"t{number - 1}", "content": message["content"]},
            )
        elif call := message.get("tool_calls", [{}])[0].get("function"):
            called = {"id": f"t{number}", "name": call["name"], "input": json.loads(call["arguments"])}
            role, block = "assistant", {"type": "tool_use", **called}
        else:
            role, block = message["role"], {"type": "text", "text": message["content"]}
        parent = str(number - 1) if number else None
        yield {"type": role, "uuid": str(number), "parentUuid": parent, "message": {"role": role, "content": [block]}}
