from django import template

from cadau.workspaces.access import Actor
from cadau.workspaces.mail import can_mail
from cadau.workspaces.operators import has_operator
from cadau.workspaces.people import notices_for

register = template.Library()
register.simple_tag(can_mail)
register.simple_tag(has_operator)


@register.simple_tag
def unread_notices(actor: Actor) -> int:
    return notices_for(actor).filter(is_read=False).count()


@register.filter
def without_credentials(url: str) -> str:
    scheme, slashes, rest = url.partition("//")
    return scheme + slashes + rest.rpartition("@")[2].partition("?")[0]
