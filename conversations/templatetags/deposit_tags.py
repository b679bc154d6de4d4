from typing import Any

from django import template
from django.urls import reverse

from conversations.access.deposits import support_for
from conversations.models.conversation import Conversation
from skills.models.skill import Skill

register = template.Library()


def _shared(context: template.Context) -> dict[str, Any]:
    return {name: context.get(name) for name in ("actor", "workspace", "csrf_token")}


@register.inclusion_tag("deposit/_button.html", takes_context=True)
def deposit_button(context: template.Context, conversation: Conversation) -> dict[str, Any]:
    return _shared(context) | {"conversation": conversation}


@register.simple_tag(takes_context=True)
def evidence_links(context: template.Context, skill: Skill) -> dict[int, str]:
    """The address of the turn that supports each line, by the line's number."""
    actor = context["actor"]
    return {
        one.line: f"{reverse('conversation', args=[actor.workspace.slug, one.conversation_id])}"
        f"?at={one.message_id}#m{one.message_id}"
        for one in support_for(actor, skill)
    }
