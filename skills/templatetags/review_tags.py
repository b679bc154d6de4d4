from django import template

from skills.access.proposals import count_waiting

register = template.Library()
register.simple_tag(count_waiting)
