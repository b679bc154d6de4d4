from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _

from cadau.errors import NotFound
from cadau.workspaces.access import Actor, workspaces_of
from cadau.workspaces.page import go, page


@login_required
def home(request: Any) -> HttpResponse:
    workspaces = workspaces_of(request.user)
    if not workspaces:
        raise NotFound(_("You are in no workspace yet. Ask an admin for an invitation."))
    return redirect("skills", workspaces[0].slug)


@page()
def workspace_home(request: HttpRequest, actor: Actor) -> HttpResponse:
    return go(request, actor, "skills")


urlpatterns = [path("", workspace_home, name="workspace")]
site_urlpatterns = [path("", home, name="home")]
