from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.template.defaultfilters import yesno
from django.urls import path, reverse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _

from audit import export
from audit.events import Action
from audit.models import Event
from cadau.workspaces.access import Actor, Door, people_in
from cadau.workspaces.models.token import Scope
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import is_htmx, page
from skills.access.audit import find_events, in_batches, page_of_events
from skills.access.skills import all_skills
from skills.models.proposal import Cause

_FORMATS = {"csv": (export.as_csv, "text/csv"), "jsonl": (export.as_json_lines, "application/jsonl")}
_LABELS = dict(Action.choices)
_DOORS = {
    Door.API: "API",
    Door.MCP: "MCP",
    Door.GATEWAY: _("Gateway"),
    Door.ADMIN: _("Operator's console"),
    Door.COMMAND: _("Command line"),
}
_FACTS = {
    "version": _("version"),
    "restores": _("restores"),
    "role": _("role"),
    "before": _("before"),
    "scope": _("scope"),
    "cause": "",
    "owner": _("owner"),
    "count": _("count"),
    "host": _("host"),
    "hosts": _("hosts"),
    "grantee": _("granted to"),
    "versions": _("versions"),
    "files": _("files"),
    "proposals": _("proposals"),
    "tokens": _("tokens"),
    "confirm_changes": _("asks before changes"),
    "new_value": _("new value"),
    "exit_code": _("exit code"),
    "digest": _("hash"),
    "method": _("method"),
    "path": _("file"),
    "names_in_audit": _("names masked here"),
}
_CHOICES: dict[str, dict[Any, Any]] = {
    "role": dict(Role.choices),
    "before": dict(Role.choices),
    "scope": dict(Scope.choices),
    "cause": dict(Cause.choices),
}
_ICONS = {
    "skill": "book-open",
    "test": "flask-conical",
    "review": "git-pull-request",
    "script": "terminal",
    "secret": "key-round",
    "token": "key-round",
    "value": "eraser",
    "host": "globe",
    "request": "globe",
    "folder": "folder",
    "member": "user",
    "invitation": "user",
}
FOUND = 8


@page(Role.ADMIN)
def audit(request: HttpRequest, actor: Actor) -> HttpResponse:
    found = page_of_events(actor, request.GET)
    context: dict[str, Any] = {"lines": list(_lines(actor, found.rows)), "older": found.older}
    if is_htmx(request):
        return render(request, "audit/_events.html", context)
    chosen = all_skills(actor).filter(pk=request.GET.get("skill") or 0).only("name").first()
    people = {*(person.username for person in people_in(actor)), "Cadau", request.GET.get("actor") or "Cadau"}
    context |= {"people": sorted(people, key=str.casefold), "chosen": chosen, "actions": Action.choices}
    return render(request, "audit/audit.html", context)


@page(Role.ADMIN)
def find_skills(request: HttpRequest, actor: Actor) -> HttpResponse:
    """For the filter, which cannot list thousands. Archived skills have events too."""
    named = all_skills(actor).filter(name__icontains=request.GET.get("q", "").strip())
    return render(request, "audit/_skills.html", {"skills": named.order_by("-pk").values_list("pk", "name")[:FOUND]})


@page(Role.ADMIN)
def download(request: HttpRequest, actor: Actor, kind: str) -> StreamingHttpResponse:
    write, media_type = _FORMATS[kind]
    lines = write(in_batches(find_events(actor, request.GET)))
    disposition = content_disposition_header(True, f"{actor.workspace.slug}-audit.{kind}")
    headers = {"Content-Type": f"{media_type}; charset=utf-8", "Content-Disposition": disposition}
    return StreamingHttpResponse(lines, headers=headers)


def _lines(actor: Actor, events: list[Event]) -> Iterator[dict[str, Any]]:
    for event in events:
        facts = [
            (_FACTS.get(name, name.replace("_", " ")), _CHOICES.get(name, {}).get(_plain(value), _plain(value)))
            for name, value in event.detail.items()
            if name not in ("skill_id", "agent_id")
        ]
        yield {
            "event": event,
            "day": timezone.localdate(event.created_at),
            "label": _LABELS.get(event.action, event.action),
            "icon": _ICONS.get(event.action.partition(".")[0], "settings"),
            "door": _DOORS.get(event.door),  # type: ignore[call-overload]
            "link": _link(actor, event),
            "facts": facts,
        }


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_plain(inner)}" for name, inner in value.items())
    if isinstance(value, bool):
        return str(yesno(value))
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
    path("audit/skills", find_skills, name="audit_skills"),
    *[path(f"audit.{kind}", download, {"kind": kind}, name=f"audit_{kind}") for kind in _FORMATS],
]
