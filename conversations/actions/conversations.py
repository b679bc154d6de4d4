from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from cadau.errors import Invalid
from cadau.validation import require_storable
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from conversations.access.agents import get_agent
from conversations.access.conversations import get_conversation
from conversations.agent.vault import conceal, keyring_for
from conversations.models.agent import Agent
from conversations.models.conversation import Conversation, Message
from skills.pack.secret_context import Said
from skills.pack.text import excerpt

TITLE_CHARACTERS = 200


def create_conversation(
    *, actor: Actor, messages: Sequence[dict[str, Any]] = (), title: str = "", agent: Agent | None = None
) -> Conversation:
    """Store messages that `transcripts.messages.normalise` gave, and run nothing."""
    actor.require_write(Role.VIEWER)
    assert actor.user, "A conversation is a person's."
    keyring = keyring_for(actor)
    rows = [
        Message(
            role=message["role"],
            content=keyring.mask(message["content"] or ""),
            tool_call_id=message.get("tool_call_id", ""),
            tool_calls=[
                call | {"function": call["function"] | {"arguments": keyring.mask(call["function"]["arguments"])}}
                for call in message.get("tool_calls", [])
            ],
        )
        for message in messages
    ]
    title = _title(actor, title) or excerpt(next((row.content for row in rows if row.role == "user"), ""))
    with transaction.atomic():
        conversation = Conversation.objects.create(
            workspace=actor.workspace, author=actor.user, title=title, agent=agent and get_agent(actor, agent.pk)
        )
        for row in rows:
            row.conversation = conversation
        Message.objects.bulk_create(rows, batch_size=500)
    return conversation


def rename_conversation(*, actor: Actor, conversation: Conversation, title: str) -> None:
    require_own(actor, conversation)
    require_storable(title, "title")
    if not title.strip():
        raise Invalid(_("A conversation needs a title."), field="title")
    conversation.title = _title(actor, title)
    Conversation.objects.filter(pk=conversation.pk).update(title=conversation.title)


def choose_agent(*, actor: Actor, conversation: Conversation, agent: Agent | None) -> None:
    require_own(actor, conversation)
    conversation.agent = agent and get_agent(actor, agent.pk)
    conversation.save(update_fields=["agent"])


@transaction.atomic
def delete_conversation(*, actor: Actor, conversation: Conversation) -> None:
    """Skills that were deposited from it stay."""
    require_own(actor, conversation)
    # Waits for a round that is in the middle of a write, and makes its next one fail.
    conversation.rounds.update(attempt=0)
    conversation.delete()


def require_own(actor: Actor, conversation: Conversation) -> None:
    actor.require_write(Role.VIEWER)
    get_conversation(actor, conversation.pk)


def _title(actor: Actor, typed: str) -> str:
    return excerpt(conceal([Said(typed, "user")], keyring_for(actor))[0][0], TITLE_CHARACTERS) if typed else ""
