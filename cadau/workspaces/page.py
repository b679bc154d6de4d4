"""What every page under /w/WORKSPACE/ shares."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.cache import patch_cache_control, patch_vary_headers
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from cadau.errors import WrongMethod
from cadau.workspaces.access import Actor, actor_for_member, workspaces_of
from cadau.workspaces.models.workspace import Role

PageView = Callable[..., HttpResponseBase]


def page(role: str = Role.VIEWER, methods: str = "GET") -> Callable[[PageView], PageView]:
    """Turn `view(request, actor, ...)` into a page for the workspace's members who have the role."""
    allowed = methods.replace("GET", "GET HEAD").split()

    def decorate(view: PageView) -> PageView:
        @wraps(view)
        def guarded(request: HttpRequest, workspace: str, **arguments: Any) -> HttpResponseBase:
            if request.method not in allowed:
                raise WrongMethod(allowed)
            if not request.user.is_authenticated:
                # An address that only takes a form has nothing to show after the sign-in.
                back = request.get_full_path() if "GET" in methods else request.headers.get("Referer", "/")
                return HttpResponseClientRefresh() if is_htmx(request) else redirect_to_login(back)
            actor = request.actor = actor_for_member(request.user, workspace)  # type: ignore[attr-defined]
            actor.require(role)
            response = view(request, actor, **arguments)
            # Back must never show a fragment that was cached under the page's address.
            patch_vary_headers(response, ["HX-Request"])
            if "Cache-Control" not in response:
                patch_cache_control(response, private=True, no_cache=True)
            return response

        return guarded

    return decorate


def is_htmx(request: HttpRequest) -> bool:
    """Whether the request wants a fragment rather than the whole page."""
    htmx = request.htmx  # type: ignore[attr-defined]
    return bool(htmx) and not htmx.history_restore_request


def go(request: HttpRequest, actor: Actor, name: str, *arguments: Any) -> HttpResponse:
    """Send the browser to another page of the workspace."""
    url = reverse(name, args=[actor.workspace.slug, *arguments])
    return HttpResponseClientRedirect(url) if is_htmx(request) else redirect(url)


def context(request: HttpRequest) -> dict[str, Any]:
    actor = getattr(request, "actor", None)
    if actor is None:
        return {}
    return {"actor": actor, "workspace": actor.workspace, "my_workspaces": partial(workspaces_of, actor.user)}
