"""A caller's request, read only as far as the gateway needs. The rest is the model server's to judge."""

import hashlib
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from cadau.errors import Invalid
from skills.pack.text import UNSTORABLE


@dataclass(frozen=True)
class Said:
    """One of the user's messages."""

    place: int
    text: str
    digest: str
    """Of all that the user has said up to here, which is how a round is known again without keeping its words."""


class Chat:
    def __init__(self, body: Any) -> None:
        messages = body.get("messages") if isinstance(body, dict) else None
        if not (messages and isinstance(messages, list) and all(isinstance(one, dict) for one in messages)):
            raise Invalid(_("Send a JSON object whose “messages” is a list of chat messages."), field="messages")
        self.body: dict[str, Any] = body
        self.messages: list[dict[str, Any]] = messages
        self.said: list[Said] = []
        so_far = hashlib.sha256()
        for place, message in enumerate(messages):
            if message.get("role") == "user":
                text = _text(message.get("content"), place)
                so_far.update(text.encode() + b"\0")
                self.said.append(Said(place, text, so_far.hexdigest()))

    @property
    def opens_round(self) -> bool:
        """The user spoke last, so this is no return from a tool call."""
        speakers = (one.get("role") for one in reversed(self.messages))
        return next((role for role in speakers if role not in ("system", "developer")), None) == "user"

    def with_material(self, said: Said, material: str) -> dict[str, Any]:
        """The body with `material` after the user's own words. Many chat templates refuse a later system message."""
        message = self.messages[said.place]
        content = message.get("content")
        if isinstance(content, list):
            content = [*content, {"type": "text", "text": material}]
        else:
            content = f"{content or ''}\n\n{material}"
        messages = self.messages.copy()
        messages[said.place] = message | {"content": content}
        return self.body | {"messages": messages}


def _text(content: Any, place: int) -> str:
    if isinstance(content, list):
        texts = (part.get("text") for part in content if isinstance(part, dict))
        content = "\n".join(text for text in texts if isinstance(text, str))
    if not isinstance(content, str | None):
        message = _("The content of message %(number)d must be text or a list of parts.")
        raise Invalid(message % {"number": place + 1}, field="messages")
    return UNSTORABLE.sub("", content or "")
