from django import template

from conversations.access.tour import guide_for, steps_on_offer

register = template.Library()
register.simple_tag(steps_on_offer)
register.simple_tag(guide_for)
