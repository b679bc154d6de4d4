"""A round's runtime material: what the model is told before the conversation."""

from typing import Any

from cadau.workspaces.access import Actor
from conversations.models.round import Round

ROLE = "You are an agent in a team's Cadau workspace. Answer in the user's language, in Markdown."


def gather(actor: Actor, round: Round) -> dict[str, Any]:
    """The round's `material` and what went into it."""
    agent = round.conversation.agent
    return {"material": "\n\n".join([ROLE, *([agent.soul, agent.memory] if agent else [])])}
