from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils.http import content_disposition_header

from audit import export
from audit.events import Action
from audit.models import Event
from cadau.workspaces.access import Actor, people_in
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import is_htmx, page
from skills.access.audit import find_events, in_batches, page_of_events
from skills.access.skills import all_skills

_FORMATS = {"csv": (export.as_csv, "text/csv"), "jsonl": (export.as_json_lines, "application/jsonl")}
_LABELS = dict(Action.choices)


@page(Role.ADMIN)
def audit(request: HttpRequest, actor: Actor) -> HttpResponse:
    found = page_of_events(actor, request.GET)
    context: dict[str, Any] = {"lines": list(_lines(actor, found.rows)), "older": found.older}
    if is_htmx(request):
        return render(request, "audit/_events.html", context)
    skills = all_skills(actor).order_by("name").values_list("pk", "name")
    context |= {"people": people_in(actor), "skills": skills, "actions": Action.choices}
    return render(request, "audit/audit.html", context)


@page(Role.ADMIN)
def download(request: HttpRequest, actor: Actor, kind: str) -> StreamingHttpResponse:
    write, media_type = _FORMATS[kind]
    lines = write(in_batches(find_events(actor, request.GET)))
    disposition = content_disposition_header(True, f"{actor.workspace.slug}-audit.{kind}")
    headers = {"Content-Type": f"{media_type}; charset=utf-8", "Content-Disposition": disposition}
    return StreamingHttpResponse(lines, headers=headers)


def _lines(actor: Actor, events: list[Event]) -> Iterator[dict[str, Any]]:
    for event in events:
        detail = {name: _plain(value) for name, value in event.detail.items() if name != "skill_id"}
        label = _LABELS.get(event.action, event.action)
        yield {"event": event, "label": label, "link": _link(actor, event), "detail": detail.items()}


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_plain(inner)}" for name, inner in value.items())
    if isinstance(value, list):
        return ", ".join(map(_plain, value))
    return "–" if value in (None, "") else str(value)


def _link(actor: Actor, event: Event) -> str:
    """To the event's diff where it has one, or else to its skill."""
    slug = actor.workspace.slug
    if event.target_type == "proposal":
        return reverse("proposal", args=[slug, event.target_id])
    if event.skill_id and "version" in event.detail:
        return f"{reverse('skill_diff', args=[slug, event.skill_id])}?to={event.detail['version']}"
    return reverse("skill", args=[slug, event.skill_id]) if event.skill_id else ""


urlpatterns = [
    path("audit", audit, name="audit"),
    *[path(f"audit.{kind}", download, {"kind": kind}, name=f"audit_{kind}") for kind in _FORMATS],
]
