from typing import Any

from django import template

from cadau.workspaces.access import Actor
from conversations.access.permissions import declared, grants_in, is_approved, secrets_in
from conversations.models.permissions import scripts_in
from skills.models.skill import Skill

register = template.Library()


@register.simple_tag
def skill_needs(actor: Actor, skill: Skill) -> dict[str, Any]:
    """The skill's declared secrets and its scripts, and whether each is ready."""
    needs: dict[str, Any] = {}
    if names := declared(skill, "secrets"):
        stored = secrets_in(actor.workspace)
        granted = set(grants_in(actor).filter(skill=skill).values_list("secret", flat=True))
        needs["secrets"] = [{"name": name, "entry": stored.get(name), "granted": name in granted} for name in names]
    if scripts_in(skill.files):
        needs["scripts"] = {"approved": is_approved(actor, skill)}
    return needs
