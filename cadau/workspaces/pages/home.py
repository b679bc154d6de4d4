"""Where a person lands, and making another workspace."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from cadau.forms import refusals_on
from cadau.workspaces.access import Actor, Door, workspaces_of
from cadau.workspaces.actions.workspaces import create_workspace, may_create_workspace
from cadau.workspaces.operators import SiteActor
from cadau.workspaces.page import go, page

# The cookie in which the browser keeps the workspace that it last switched to.
LAST_WORKSPACE = "workspace"


class WorkspaceForm(forms.Form):
    name = forms.CharField(label=_("Workspace name"), max_length=100, widget=forms.TextInput({"autofocus": True}))


@login_required
def home(request: Any) -> HttpResponse:
    slugs = [workspace.slug for workspace in workspaces_of(request.user)]
    if slugs:
        last = request.COOKIES.get(LAST_WORKSPACE)
        return redirect("skills", last if last in slugs else slugs[0])
    if may_create_workspace(request.user):
        return redirect("new_workspace")
    return render(request, "people/no_workspace.html")


@page()
def workspace_home(request: HttpRequest, actor: Actor) -> HttpResponse:
    response = go(request, actor, "skills")
    response.set_cookie(LAST_WORKSPACE, actor.workspace.slug, max_age=365 * 24 * 3600, httponly=True, samesite="Lax")
    return response


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def new_workspace(request: Any) -> HttpResponse:
    if not may_create_workspace(request.user):
        SiteActor(request.user, Door.PAGE).require_operator()
    form = WorkspaceForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            actor = create_workspace(founder=request.user, door=Door.PAGE, **form.cleaned_data)
            return go(request, actor, "workspace")
    return render(request, "people/new_workspace.html", {"form": form})


urlpatterns = [path("", workspace_home, name="workspace")]
site_urlpatterns = [path("", home, name="home"), path("workspaces/new", new_workspace, name="new_workspace")]
