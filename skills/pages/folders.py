"""Settings → Folders, for operators."""

from django import forms
from django.contrib import messages
from django.db.models import Count, Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cadau.forms import refusals_on
from cadau.workspaces.access import Actor
from cadau.workspaces.page import go, is_htmx, page
from skills.access.folders import folders_of, get_folder
from skills.actions.folders import attach_folder, detach_folder
from skills.models.folder import FolderSkill


class FolderForm(forms.Form):
    path = forms.CharField(
        label=gettext_lazy("Path on the server"),
        help_text=gettext_lazy("An agent Workspace that holds skills/ID/SKILL.md, or its skills folder."),
        widget=forms.TextInput({"class": "mono", "placeholder": "/srv/agent-workspace", "spellcheck": "false"}),
    )


@page(methods="GET POST")
def folders(request: HttpRequest, actor: Actor) -> HttpResponse:
    broken = Prefetch("members", FolderSkill.objects.exclude(faults={}).order_by("name"), to_attr="broken")
    attached = folders_of(actor).annotate(skill_count=Count("members__skill")).prefetch_related(broken)
    form = FolderForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            attach_folder(actor=actor, path=form.cleaned_data["path"])
            messages.success(request, _("Attached. Its skills appear in a few seconds."))
            return go(request, actor, "folders")
    template = "packs/_folders.html" if is_htmx(request) else "packs/folders.html"
    return render(request, template, {"tab": "folders", "folders": attached, "form": form})


@page(methods="POST")
def detach(request: HttpRequest, actor: Actor, folder_id: int) -> HttpResponse:
    detach_folder(actor=actor, folder=get_folder(actor, pk=folder_id))
    messages.success(request, _("Detached. Its skills are archived, and the files on disk are untouched."))
    return go(request, actor, "folders")


urlpatterns = [
    path("settings/folders", folders, name="folders"),
    path("settings/folders/<int:folder_id>/detach", detach, name="detach_folder"),
]
