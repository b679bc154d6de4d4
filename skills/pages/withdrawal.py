from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from cadau.forms import TextField, refusals_on
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import page
from skills.access.changes import compare
from skills.access.skills import get_skill, get_version
from skills.access.withdrawal import plan_withdrawal, recipients_of
from skills.actions.purge import purge_value
from skills.actions.usage import flush_uses
from skills.actions.withdrawal import withdraw_version


class LeakForm(forms.Form):
    value = TextField(
        label=_("Leaked value"),
        required=False,
        help_text=_(
            "It is replaced with [purged] in every version, file, proposal, job, message and trigger test of this "
            "workspace. That cannot be undone."
        ),
        # A browser must not keep it, or send it to a spelling service.
        widget=forms.Textarea({"rows": 2, "class": "mono", "autocomplete": "off", "spellcheck": "false"}),
    )


@never_cache
@page(Role.ADMIN, "GET POST")
def withdraw(request: HttpRequest, actor: Actor, skill_id: int, number: int) -> HttpResponse:
    form, purged = LeakForm(request.POST if request.method == "POST" else None), None
    if form.is_valid():
        with refusals_on(form):
            skill, value = get_skill(actor, skill_id), form.cleaned_data["value"]
            purged = withdraw_version(actor=actor, skill=skill, version=number, leaked_value=value)
            form = LeakForm()
    skill = get_skill(actor, skill_id)
    version, plan = get_version(skill, number), plan_withdrawal(actor, skill, number)
    context = {"skill": skill, "tab": "skill_history", "version": version, "plan": plan, "form": form, "purged": purged}
    flush_uses()
    context["recipients"] = recipients_of(actor, skill, plan.versions)
    if plan.fallback and not version.withdrawn_at:
        context["changes"] = compare(skill, get_version(skill, plan.fallback.version))
    return render(request, "insights/withdraw.html", context)


@never_cache
@page(Role.ADMIN, "GET POST")
def purge(request: HttpRequest, actor: Actor) -> HttpResponse:
    form, purged = LeakForm(request.POST or None), None
    if form.is_valid():
        with refusals_on(form):
            purged = purge_value(actor=actor, value=form.cleaned_data["value"])
            form = LeakForm()
    return render(request, "insights/purge.html", {"form": form, "purged": purged})


urlpatterns = [
    path("skills/<int:skill_id>/versions/<int:number>/withdraw", withdraw, name="withdraw"),
    path("purge", purge, name="purge"),
]
