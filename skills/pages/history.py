from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cadau.forms import refusals_on
from cadau.paging import paginate
from cadau.query import whole_number
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import go, page
from skills.access.changes import compare, versions_to_compare
from skills.access.skills import get_skill, get_version, versions_of
from skills.actions.skills import require_editable, roll_back_skill


class RollbackForm(forms.Form):
    reason = forms.CharField(label=gettext_lazy("Why (optional)"), required=False)


@page()
def history(request: HttpRequest, actor: Actor, skill_id: int) -> HttpResponse:
    skill = get_skill(actor, skill_id)
    context = {"skill": skill, "tab": "skill_history", "page": paginate(versions_of(skill), request.GET)}
    return render(request, "skills/history.html", context)


@page()
def diff(request: HttpRequest, actor: Actor, skill_id: int) -> HttpResponse:
    skill = get_skill(actor, skill_id)
    before, version = versions_to_compare(skill, request.GET)
    context = {"before": before, "version": version, "changes": compare(before, version)}
    return render(request, "skills/diff.html", {"skill": skill, "tab": "skill_history", **context})


@page(Role.EDITOR, "GET POST")
def roll_back(request: HttpRequest, actor: Actor, skill_id: int, number: int) -> HttpResponse:
    skill = get_skill(actor, skill_id)
    require_editable(actor, skill)
    version = get_version(skill, number)
    form = RollbackForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            seen = whole_number(request.POST, "seen", default=skill.version)
            roll_back_skill(actor=actor, skill=skill, version=number, expected_version=seen, **form.cleaned_data)
            messages.success(request, _("Rolled back to version %(number)d.") % {"number": number})
            return go(request, actor, "skill", skill.pk)
    context = {"version": version, "form": form, "changes": compare(skill, version)}
    return render(request, "skills/roll_back.html", {"skill": skill, "tab": "skill_history", **context})


urlpatterns = [
    path("skills/<int:skill_id>/history", history, name="skill_history"),
    path("skills/<int:skill_id>/diff", diff, name="skill_diff"),
    path("skills/<int:skill_id>/versions/<int:number>/roll-back", roll_back, name="roll_back"),
]
