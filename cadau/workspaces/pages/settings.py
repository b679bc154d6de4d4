from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext_lazy as _

from cadau.forms import refusals_on
from cadau.workspaces.access import Actor
from cadau.workspaces.actions.spending import spent_today
from cadau.workspaces.actions.workspaces import change_settings
from cadau.workspaces.models.workspace import RecallMode, Role
from cadau.workspaces.page import go, page
from cadau.workspaces.people import members_of


class SettingsForm(forms.Form):
    name = forms.CharField(label=_("Workspace name"), max_length=100)
    recall_mode = forms.ChoiceField(label=_("Recall mode"), choices=RecallMode.choices)
    review_every_change = forms.BooleanField(
        label=_("Review every change"),
        required=False,
        help_text=_("Every new skill and every change waits until an editor other than its author approves it."),
    )
    daily_token_cap = forms.IntegerField(
        label=_("Daily model tokens"),
        required=False,
        min_value=0,
        max_value=10**15,
        help_text=_(
            "The most that this workspace may use in a UTC day; empty for no cap. Only an operator can set it."
        ),
    )


@page(methods="GET POST")
def general(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method == "POST":
        actor.require_write(Role.ADMIN)
    form = SettingsForm(request.POST or None, initial=vars(actor.workspace))
    for field in form.fields.values():
        field.disabled = not actor.is_admin
    form.fields["daily_token_cap"].disabled = not (actor.is_admin and request.user.is_superuser)
    if form.is_valid():
        with refusals_on(form):
            change_settings(actor=actor, **{name: form.cleaned_data[name] for name in form.changed_data})
            messages.success(request, _("The settings are saved."))
            return go(request, actor, "settings")
    context = {"form": form, "me": members_of(actor).get(user=actor.user), "spent": spent_today(actor.workspace)}
    return render(request, "settings/general.html", {"tab": "settings", **context})


urlpatterns = [path("settings", general, name="settings")]
