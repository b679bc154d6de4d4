from typing import Any

from django import template
from django.urls import reverse

from conversations.access.deposits import cards, deposits_of, support_for
from conversations.models.conversation import Conversation
from skills.models.skill import Skill

register = template.Library()


def _shared(context: template.Context) -> dict[str, Any]:
    return {name: context.get(name) for name in ("actor", "workspace", "csrf_token")}


@register.inclusion_tag("deposit/_cards.html", takes_context=True)
def deposit_card(context: template.Context, job_id: int | None) -> dict[str, Any]:
    actor = context["actor"]
    return _shared(context) | {"cards": cards(actor, deposits_of(actor).filter(pk=job_id)) if job_id else []}


@register.inclusion_tag("deposit/_button_cards.html", takes_context=True)
def deposit_cards(context: template.Context, conversation: Conversation) -> dict[str, Any]:
    """The deposits that have no round to stand under."""
    actor = context["actor"]
    under_rounds = conversation.rounds.exclude(job_id=None).values("job_id")
    deposits = deposits_of(actor).filter(conversation=conversation).exclude(pk__in=under_rounds)
    return _shared(context) | {"cards": cards(actor, deposits)}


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
