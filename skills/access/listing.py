"""The Skills center's list, for the page and the API."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cadau.errors import Invalid
from cadau.prepared import prepared
from cadau.workspaces.access import Actor
from skills.access.library import library_of
from skills.access.skills import HEAVY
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
    words = query.get("q", "").strip()
    if not words:
        return _Newest(actor.workspace_id, state, chosen)
    if state != "archived":
        return _Matches(actor.workspace_id, _search(actor, words, state, chosen))
    # Archived skills are not in the index.
    skills = _summaries(actor.workspace_id).filter(IN_STATE[state], **chosen)
    for word in words.split()[:20]:
        skills = skills.filter(Q(name__icontains=word) | Q(description__icontains=word))
    return skills


def _summaries(workspace_id: int) -> QuerySet[Skill]:
    return Skill.objects.filter(workspace_id=workspace_id).defer(*HEAVY, "findings").order_by("-updated_at", "-pk")


@prepared
def _newest(workspace_id: int, *values: str, by: tuple[str, ...], state: str, start: int, stop: int) -> QuerySet[Skill]:
    return _summaries(workspace_id).filter(IN_STATE[state], **dict(zip(by, values, strict=True)))[start:stop]


@prepared
def _with_ids(workspace_id: int, *ids: int) -> QuerySet[Skill]:
    return _summaries(workspace_id).filter(pk__in=ids).order_by()


def _search(actor: Actor, words: str, state: str, chosen: dict[str, Any]) -> list[int]:
    from skills.recall.search import search

    index = library_of(actor).index
    with index.lock:
        ids = search(index, words)
        for name, value in (chosen | ({"paused": state == "paused"} if state else {})).items():
            ids = [skill_id for skill_id in ids if getattr(index.card(skill_id), name) == value]
    return ids


@dataclass(frozen=True)
class _Newest:
    workspace_id: int
    state: str
    chosen: dict[str, str]

    def __getitem__(self, part: slice) -> list[Skill]:
        shape = {"by": tuple(self.chosen), "state": self.state, "start": part.start, "stop": part.stop}
        return _newest(self.workspace_id, *self.chosen.values(), **shape)


@dataclass(frozen=True)
class _Matches:
    """The best match first. Only the slice that is asked for is loaded."""

    workspace_id: int
    ids: list[int]

    def __getitem__(self, part: slice) -> list[Skill]:
        ids = self.ids[part]
        found = {skill.pk: skill for skill in _with_ids(self.workspace_id, *ids)} if ids else {}
        return [found[skill_id] for skill_id in ids if skill_id in found]
