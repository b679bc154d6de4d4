from django import template

from skills.access.proposals import count_waiting, first_waiting

register = template.Library()
register.simple_tag(count_waiting)
register.simple_tag(first_waiting)
