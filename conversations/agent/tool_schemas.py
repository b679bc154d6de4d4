"""The tools as the model is told of them."""

from typing import Any

from conversations.agent.keyring import Key


def _text(description: str) -> dict[str, str]:
    return {"type": "string", "description": description}


def _texts_by_name(description: str) -> dict[str, Any]:
    return {"type": "object", "additionalProperties": {"type": "string"}, "description": description}


def _tool(name: str, description: str, required: list[str], **properties: Any) -> dict[str, Any]:
    parameters = {"type": "object", "properties": properties, "required": required}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def _by_skill(paths: dict[str, list[str]]) -> str:
    return " ".join(f"{slug}: {', '.join(listed[:50])}." for slug, listed in paths.items())


def read_skill_file(paths: dict[str, list[str]]) -> dict[str, Any]:
    return _tool(
        "read_skill_file",
        f"Read a file of a skill recalled this round. SKILL.md is its whole handbook. {_by_skill(paths)}",
        ["skill", "path"],
        skill=_text("The skill's slug."),
        path=_text("The file's path in the skill, or a folder's to list it."),
        offset={"type": "integer", "description": "The character to start at, to read on in a long file."},
    )


def run_skill_script(paths: dict[str, list[str]]) -> dict[str, Any]:
    return _tool(
        "run_skill_script",
        "Run a script of a skill recalled this round, in a sandbox with no network and no secrets. The skill's files "
        "are under /skill and the conversation's under /input. Files that it writes in its working folder go to the "
        f"user as downloads. {_by_skill(paths)}",
        ["skill", "path"],
        skill=_text("The skill's slug."),
        path=_text("The script's path in the skill."),
        arguments={"type": "array", "items": {"type": "string"}, "description": "Command-line arguments."},
        input=_text("Text for its standard input."),
    )


def http_request(hosts: list[str], secrets: list[Key]) -> dict[str, Any]:
    usable = "; ".join(f"${{{key.name}}} for {', '.join(key.hosts)}" for key in secrets)
    return _tool(
        "http_request",
        f"Send one HTTP request. Allowed hosts: {', '.join(hosts[:100]) or 'none yet; an admin must allow one'}. "
        "Write a secret as its placeholder, such as ${NAME}: the value is filled in as the request leaves, and you "
        "never need to see it. For Basic authentication write 'Basic user:${NAME}', unencoded. "
        f"Secrets: {usable or 'none granted'}. The user is asked to confirm a change, so do not ask them yourself.",
        ["method", "url"],
        method=_text("GET, POST, PUT, PATCH, DELETE, HEAD or OPTIONS."),
        url=_text("The whole address, with its query."),
        headers=_texts_by_name("Request headers."),
        json={"type": "object", "description": "A JSON body."},
        body=_text("Any other body."),
        form=_texts_by_name("Form fields."),
        files=_texts_by_name("Files to upload: a form field's name, and the name of a file in this conversation."),
    )
