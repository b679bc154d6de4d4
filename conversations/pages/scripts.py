"""Reading and approving the scripts of a skill."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _

from cadau.errors import NotFound, Stale
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import go, is_htmx, page
from conversations.access.permissions import approvals_in, declared, skills_with_scripts
from conversations.actions.permissions import approve_scripts, revoke_scripts
from conversations.agent import sandbox
from conversations.agent.files import File
from conversations.models.agent import Tool
from conversations.models.permissions import pack_digest, scripts_in
from skills.access.files import get_file
from skills.access.skills import get_skill
from skills.models.skill import Skill

# So many changed scripts are open when the page loads. Any other file loads when it is unfolded.
OPEN_FILES = 10


@page(Role.ADMIN)
def listing(request: HttpRequest, actor: Actor) -> HttpResponse:
    approvals = {approval.skill_id: approval for approval in approvals_in(actor)}
    rows = []
    for skill in skills_with_scripts(actor):
        approval = approvals.get(skill.pk)
        if scripts := scripts_in(skill.files):
            approved = bool(approval and approval.covers(skill.files))
            rows.append({"skill": skill, "count": len(scripts), "approval": approval, "approved": approved})
    return render(
        request, "secrets/scripts.html", {"tab": "scripts", "rows": rows, "no_sandbox": sandbox.unavailable()}
    )


@page(Role.ADMIN, "GET POST")
def review(request: HttpRequest, actor: Actor, skill_id: int) -> HttpResponse:
    skill = get_skill(actor, skill_id)
    if request.method == "POST":
        if "revoke" in request.POST:
            revoke_scripts(actor=actor, skill=skill)
        else:
            try:
                approve_scripts(actor=actor, skill=skill, digest=request.POST.get("digest", ""))
            except Stale as refusal:
                messages.error(request, str(refusal))
        return go(request, actor, "skill_scripts", skill_id)
    if is_htmx(request):
        return render(request, "secrets/_file.html", {"file": _file(skill, request.GET)})
    approval = approvals_in(actor).filter(skill=skill).first()
    before, scripts = approval.files if approval else {}, scripts_in(skill.files)
    changed = {name for name, entry in skill.files.items() if before.get(name) != entry}
    opened = [name for name in scripts if name in changed][:OPEN_FILES]
    files = [
        {"path": name, **skill.files[name], "changed": name in changed, "open": name in opened}
        for name in dict.fromkeys([*scripts, *sorted(skill.files)])
    ]
    context = {
        "tab": "scripts",
        "skill": skill,
        "files": files,
        "removed": sorted(set(before) - set(skill.files)),
        "approval": approval,
        "approved": approval and approval.covers(skill.files),
        "digest": pack_digest(skill.files),
        "declares_tool": Tool.SCRIPT in declared(skill, "tools"),
        "no_sandbox": sandbox.unavailable(),
    }
    return render(request, "secrets/review_scripts.html", context)


def _file(skill: Skill, query: Any) -> File:
    """By hash as well as path, so that what is read is what the page's digest stands for."""
    name = query.get("path", "")
    entry = skill.files.get(name)
    if entry is None or entry["sha256"] != query.get("sha256"):
        raise NotFound(_("The files changed while you were reading. Read them again before you approve."))
    return File(name, get_file(skill, name).data)


urlpatterns = [
    path("settings/scripts", listing, name="scripts"),
    path("settings/scripts/<int:skill_id>", review, name="skill_scripts"),
]
