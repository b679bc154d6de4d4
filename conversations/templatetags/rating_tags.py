from django import template

from conversations.access.ratings import thumbs_in
from conversations.models.round import Round

register = template.Library()


@register.simple_tag(takes_context=True)
def thumb_on(context: template.RequestContext, round: Round) -> bool | None:
    """One query serves all the rounds on a page."""
    known = vars(context.request)
    if "thumbs" not in known:
        known["thumbs"] = thumbs_in(context["actor"], round.conversation_id)
    return known["thumbs"].get(round.pk)
