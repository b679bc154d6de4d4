"""The Skills center's list, for the page and the API."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cadau.errors import Invalid
from cadau.workspaces.access import Actor
from skills.access.library import library_of
from skills.access.skills import HEAVY, all_skills
from skills.models.content import Source
from skills.models.skill import Skill

STATES = {"active": gettext_lazy("Active"), "paused": gettext_lazy("Paused"), "archived": gettext_lazy("Archived")}
IN_STATE = {
    "": Q(archived_at=None),
    "active": Q(archived_at=None, paused=False),
    "paused": Q(archived_at=None, paused=True),
    "archived": Q(archived_at__isnull=False),
}


def list_skills(actor: Actor, query: Mapping[str, Any]) -> Any:
    """Skills without their bodies, by `q`, `source`, `function_type` and `state`, as something that can be sliced."""
    state = query.get("state", "")
    if state not in IN_STATE:
        raise Invalid(_("state must be one of: %(states)s.") % {"states": ", ".join(STATES)}, field="state")
    if query.get("source") and query["source"] not in Source.values:
        raise Invalid(_("source must be one of: %(sources)s.") % {"sources": ", ".join(Source.values)}, field="source")
    chosen = {name: query[name] for name in ("source", "function_type") if query.get(name)}
    skills = all_skills(actor).filter(IN_STATE[state], **chosen).defer(*HEAVY, "findings")
    words = query.get("q", "").strip()
    if words and state != "archived":
        return _Matches(skills, _search(actor, words, state, chosen))
    # Archived skills are not in the index.
    for word in words.split()[:20]:
        skills = skills.filter(Q(name__icontains=word) | Q(description__icontains=word))
    return skills.order_by("-updated_at", "-pk")


def _search(actor: Actor, words: str, state: str, chosen: dict[str, Any]) -> list[int]:
    from skills.recall.search import search

    cards = search(library_of(actor).index, words)
    for name, value in (chosen | ({"paused": state == "paused"} if state else {})).items():
        cards = [card for card in cards if getattr(card, name) == value]
    return [card.id for card in cards]


@dataclass(frozen=True)
class _Matches:
    """The best match first. Only the slice that is asked for is loaded."""

    skills: QuerySet[Skill]
    ids: list[int]

    def __getitem__(self, part: slice) -> list[Skill]:
        found = {skill.pk: skill for skill in self.skills.filter(pk__in=self.ids[part])}
        return [found[skill_id] for skill_id in self.ids[part] if skill_id in found]
