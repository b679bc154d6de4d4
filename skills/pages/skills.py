"""The list, a skill's own page, and the changes that make no version."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _

from cadau.errors import Invalid
from cadau.paging import paginate
from cadau.workspaces.access import Actor, people_in
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import go, is_htmx, page
from skills.access.listing import STATES, list_skills
from skills.access.skills import function_types, get_skill
from skills.actions.skills import copy_skill
from skills.actions.state import archive_skill, restore_skill, set_owner, set_paused
from skills.models.content import Source
from skills.models.skill import Skill


@page()
def skill_list(request: HttpRequest, actor: Actor) -> HttpResponse:
    results = {"page": paginate(list_skills(actor, request.GET), request.GET)}
    if is_htmx(request):
        return render(request, "skills/_results.html", results)
    filters = {"function_types": function_types(actor), "sources": Source.choices, "states": STATES.items()}
    return render(request, "skills/list.html", results | filters)


@page()
def skill_page(request: HttpRequest, actor: Actor, skill_id: int) -> HttpResponse:
    context = {"skill": get_skill(actor, skill_id), "tab": "skill", "people": partial(people_in, actor)}
    return render(request, "skills/skill.html", context)


@page(Role.EDITOR, "POST")
def change_state(request: HttpRequest, actor: Actor, skill_id: int) -> HttpResponse:
    skill = get_skill(actor, skill_id)
    choices: dict[str, tuple[Callable[..., Skill], str]] = {
        "pause": (partial(set_paused, paused=True), _("Paused. No agent recalls it until you resume it.")),
        "resume": (partial(set_paused, paused=False), _("Resumed. Agents can recall it again.")),
        "archive": (archive_skill, _("Archived. It keeps its history, and you can restore it.")),
        "restore": (restore_skill, _("Restored.")),
        "copy": (copy_skill, _("This is your copy.")),
    }
    if request.POST.get("do") not in choices:
        raise Invalid(_("Choose what to do."))
    action, outcome = choices[request.POST["do"]]
    skill = action(actor=actor, skill=skill)
    messages.success(request, outcome)
    return go(request, actor, "skill", skill.pk)


@page(Role.EDITOR, "POST")
def change_owner(request: HttpRequest, actor: Actor, skill_id: int) -> HttpResponse:
    skill = get_skill(actor, skill_id)
    choices = {"": None} | {str(person.pk): person for person in people_in(actor)}
    if request.POST.get("owner") not in choices:
        raise Invalid(_("The owner must be a member of the workspace."))
    set_owner(actor=actor, skill=skill, owner=choices[request.POST["owner"]])
    messages.success(request, _("The owner is changed."))
    return go(request, actor, "skill", skill.pk)


urlpatterns = [
    path("skills", skill_list, name="skills"),
    path("skills/<int:skill_id>", skill_page, name="skill"),
    path("skills/<int:skill_id>/state", change_state, name="skill_state"),
    path("skills/<int:skill_id>/owner", change_owner, name="skill_owner"),
]
