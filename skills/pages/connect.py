"""Copy-ready set-up for each client, with a token made on the spot."""

from typing import NamedTuple

from django import forms
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from cadau.errors import NotFound
from cadau.forms import refusals_on
from cadau.paging import paginate
from cadau.workspaces.access import Actor
from cadau.workspaces.actions.tokens import create_token
from cadau.workspaces.endpoints import chat_endpoint
from cadau.workspaces.links import absolute_url
from cadau.workspaces.page import page
from cadau.workspaces.pages.tokens import TokenForm
from cadau.workspaces.people import tokens_for
from skills.access.published import published_skills
from skills.actions.feeds import DEFAULT_DAYS, MAX_DAYS, create_feed
from skills.pack.limits import MIB

PLACEHOLDER = "YOUR_TOKEN"
# Clients drop a skill over these limits without a word, so the page says it for them.
_TOO_LARGE = {
    "mcp": Q(digests__file_count__gt=512) | Q(digests__total_size__gt=16 * MIB),
    "feed": Q(digests__file_count__gt=1000) | Q(digests__total_size__gt=50 * MIB),
}


class Client(NamedTuple):
    label: str
    door: str
    file: str = ""
    """Where the snippet goes. Without one it is a command or code."""


CLIENTS = {
    "claude-code": Client("Claude Code", "mcp"),
    "codex": Client("Codex", "mcp", "~/.codex/config.toml"),
    "cursor": Client("Cursor", "mcp", "~/.cursor/mcp.json"),
    "vs-code": Client("VS Code", "mcp", "mcp.json (MCP: Open User Configuration)"),
    "feed": Client("npx skills", "feed"),
    "gateway": Client("OpenAI SDK", "gateway"),
    "api": Client("API", "api"),
}


class FeedForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=100)
    days = forms.IntegerField(
        label=gettext_lazy("Expires in (days)"), min_value=1, max_value=MAX_DAYS, initial=DEFAULT_DAYS
    )


@page(methods="GET POST")
@never_cache
def connect(request: HttpRequest, actor: Actor) -> HttpResponse:
    chosen = request.GET.get("client") or "claude-code"
    if chosen not in CLIENTS:
        raise NotFound(_("There is nothing at this address."))
    client, secret = CLIENTS[chosen], ""
    form_class, create = (FeedForm, create_feed) if client.door == "feed" else (TokenForm, create_token)
    form = form_class(request.POST or None, initial={"name": client.label})
    if form.is_valid():
        with refusals_on(form):
            secret = create(actor=actor, **form.cleaned_data)[1]
    context = {
        "clients": CLIENTS,
        "chosen": chosen,
        "client": client,
        "form": form,
        "secret": secret,
        "snippet": snippet(chosen, absolute_url("/", request).rstrip("/"), actor.workspace.slug, secret or PLACEHOLDER),
        "has_model": chat_endpoint() is not None,
        "too_large": published_skills(actor).filter(_TOO_LARGE[client.door])[:20] if client.door in _TOO_LARGE else [],
        "page": paginate(tokens_for(actor), request.GET),
    }
    return render(request, "connect/connect.html", context)


def snippet(client: str, site: str, workspace: str, token: str) -> str:
    values = {"site": site, "server": f"cadau-{workspace}", "token": token}
    return render_to_string(f"connect/snippets/{client}.txt", values).strip()


urlpatterns = [path("connect", connect, name="connect")]
