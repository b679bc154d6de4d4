from django import template

from conversations.access.tour import progress_of

register = template.Library()
register.simple_tag(progress_of)
