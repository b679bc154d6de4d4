"""The Skills center's list, for the page and the API."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cadau.errors import Invalid
from cadau.workspaces.access import Actor
from skills.access.skills import HEAVY, all_skills

STATES = {"active": gettext_lazy("Active"), "paused": gettext_lazy("Paused"), "archived": gettext_lazy("Archived")}
_IN_STATE = {
    "": Q(archived_at=None),
    "active": Q(archived_at=None, paused=False),
    "paused": Q(archived_at=None, paused=True),
    "archived": Q(archived_at__isnull=False),
}


def list_skills(actor: Actor, query: Mapping[str, Any]) -> Any:
    """Skills without their bodies, by `q`, `source`, `function_type` and `state`, as something that can be sliced."""
    state = query.get("state", "")
    if state not in _IN_STATE:
        raise Invalid(_("state must be one of: %(states)s.") % {"states": ", ".join(STATES)}, field="state")
    chosen = {name: query[name] for name in ("source", "function_type") if query.get(name)}
    skills = all_skills(actor).filter(_IN_STATE[state], **chosen).defer(*HEAVY, "findings")
    for word in query.get("q", "").split()[:20]:
        skills = skills.filter(Q(name__icontains=word) | Q(description__icontains=word))
    return skills.order_by("-updated_at", "-pk")
