"""Tags and filters that every template has without loading."""

from datetime import datetime, timedelta
from functools import cache

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timesince import timesince
from django.utils.translation import gettext as _
from lucide.templatetags.lucide import lucide

from cadau.markdown import render

register = template.Library()
register.filter("markdown", render)


@register.simple_tag
@cache
def icon(name: str) -> str:
    """A Lucide icon, as large as the text around it."""
    return lucide(name, size=16, aria_hidden="true", **{"class": "icon"})


@register.filter
def ago(moment: datetime | None) -> str:
    """How long ago, with the exact time on hover."""
    if moment is None:
        return ""
    if timezone.now() - moment < timedelta(minutes=1):
        text = _("just now")
    else:
        text = _("%(time)s ago") % {"time": timesince(moment, depth=1)}
    return format_html('<time datetime="{}">{}</time>', moment.isoformat(timespec="seconds"), text)


@register.simple_tag
def current(actual: object, wanted: object) -> SafeString:
    """Marks the link to where the reader is."""
    return SafeString('aria-current="page"' if actual == wanted else "")
