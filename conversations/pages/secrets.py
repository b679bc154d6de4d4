"""Settings for admins: secrets and their grants, and allowed hosts."""

import re
from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext_lazy as _

from cadau import keys
from cadau.errors import Invalid, NotFound
from cadau.forms import refusals_on
from cadau.query import required_id
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import go, page
from conversations.access.agents import grantable_agents
from conversations.access.permissions import (
    allowed_hosts,
    credentials_of,
    declared,
    get_secret,
    grants_in,
    secrets_in,
    skills_declaring_secrets,
)
from conversations.actions import permissions
from conversations.agent.addresses import clean_host
from conversations.models.round import Credential

# The scheme and host of an address in running text.
ADDRESS = re.compile(r"https?://[A-Za-z0-9.:_-]{1,300}")


class HostsField(forms.CharField):
    def clean(self, value: Any) -> list[str]:
        try:
            return [clean_host(host) for host in re.split(r"[\s,，、;]+", super().clean(value)) if host]
        except Invalid as refusal:
            raise forms.ValidationError(str(refusal)) from None


class SecretForm(forms.Form):
    value = forms.CharField(
        label=_("Value"),
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=_("Stored encrypted. Nobody can read it back, and the model sees only its name."),
    )
    hosts = HostsField(
        label=_("Hosts"),
        widget=forms.TextInput({"placeholder": "api.example.com"}),
        help_text=_("It is sent to these hosts and to no other. Separate them with commas."),
    )


class NewSecretForm(SecretForm):
    name = forms.CharField(label=_("Name"), max_length=100, widget=forms.TextInput({"placeholder": "LEDGER_TOKEN"}))
    allow = forms.BooleanField(label=_("Also let agents call these hosts"), required=False, initial=True)
    grantee = forms.CharField(label=_("Grant it to"), required=False, widget=forms.Select)
    field_order = ["name", "value", "hosts", "allow", "grantee"]


class HostForm(forms.Form):
    host = forms.CharField(
        label=_("Host"),
        widget=forms.TextInput({"placeholder": "api.example.com"}),
        help_text=_("A name or address, with its port unless that is 80 or 443. *.example.com covers subdomains."),
    )
    confirm_changes = forms.BooleanField(
        label=_("Ask the user before a request changes something"), required=False, initial=True
    )


def _grantees(actor: Actor, name: str) -> list[tuple[Any, list[tuple[str, str]]]]:
    """Grouped choices. Before the secret has a name, every skill that declares one."""
    skills = [skill for skill in skills_declaring_secrets(actor) if not name or name in declared(skill, "secrets")]
    agents = [(f"agent:{agent.pk}", f"{agent.name} ({agent.owner.username})") for agent in grantable_agents(actor)]
    groups = [(_("Skills"), [(f"skill:{skill.pk}", skill.name) for skill in skills]), (_("Agents"), agents)]
    return [group for group in groups if group[1]]


@page(Role.ADMIN)
def listing(request: HttpRequest, actor: Actor) -> HttpResponse:
    stored, grants = secrets_in(actor.workspace), list(grants_in(actor))
    unset: dict[str, list[Any]] = {}
    for skill in skills_declaring_secrets(actor):
        for name in set(declared(skill, "secrets")) - set(stored):
            unset.setdefault(name, []).append(skill)
    rows = [(entry, [grant for grant in grants if grant.secret == name]) for name, entry in stored.items()]
    return render(request, "secrets/list.html", {"tab": "secrets", "rows": rows, "unset": sorted(unset.items())})


def _pasted(request: HttpRequest, actor: Actor) -> Credential | None:
    if "pasted" not in request.GET:
        return None
    pasted = credentials_of(actor).filter(pasted=True, pk=required_id(request.GET, "pasted")).first()
    if pasted is None:
        raise NotFound(str(_("A pasted credential is kept for an hour, and this one is gone. Add it under Secrets.")))
    return pasted


def _suggested_by(pasted: Credential) -> dict[str, str]:
    hosts = []
    for address in ADDRESS.findall(pasted.round.messages.earliest("pk").content):
        with suppress(Invalid):
            hosts.append(clean_host(address))
    agent_id = pasted.round.conversation.agent_id
    return {"name": pasted.name, "hosts": ", ".join(hosts[:1]), "grantee": f"agent:{agent_id}" if agent_id else ""}


@page(Role.ADMIN, "GET POST")
def new(request: HttpRequest, actor: Actor) -> HttpResponse:
    pasted = _pasted(request, actor)
    initial = _suggested_by(pasted) if pasted else {name: request.GET.get(name, "") for name in ("name", "grantee")}
    form = NewSecretForm(request.POST or None, initial=initial)
    form.fields["grantee"].widget.choices = [("", _("Nobody yet")), *_grantees(actor, initial["name"])]
    form.fields["value"].required = True
    if pasted:
        # The conversation knows the value by this name.
        form.fields["name"].disabled = True
        del form.fields["value"]
    if form.is_valid():
        with refusals_on(form):
            given = form.cleaned_data
            if pasted:
                given["value"] = keys.decrypt(pasted.sealed_value)
            permissions.set_up_secret(actor=actor, **given)
            messages.success(request, _("%(name)s is stored.") % {"name": given["name"]})
            if pasted:
                return go(request, actor, "conversation", pasted.round.conversation_id)
            return go(request, actor, "secret", given["name"])
    return render(request, "secrets/new.html", {"tab": "secrets", "form": form, "pasted": pasted})


@page(Role.ADMIN, "GET POST")
def secret(request: HttpRequest, actor: Actor, name: str) -> HttpResponse:
    entry = get_secret(actor, name)
    form = SecretForm(request.POST or None, initial={"hosts": ", ".join(entry.hosts)})
    form.fields["value"].help_text = _("Leave it empty to keep the stored value. Adding a host needs it again.")
    if form.is_valid():
        with refusals_on(form):
            permissions.store_secret(actor=actor, name=name, replace=True, **form.cleaned_data)
            messages.success(request, _("%(name)s is stored.") % {"name": name})
            return go(request, actor, "secret", name)
    context = {"secret": entry, "grants": grants_in(actor).filter(secret=name), "grantees": _grantees(actor, name)}
    return render(request, "secrets/secret.html", {"tab": "secrets", "form": form, **context})


@page(Role.ADMIN, "POST")
def grant(request: HttpRequest, actor: Actor, name: str) -> HttpResponse:
    if "revoke" in request.POST:
        permissions.revoke_grant(actor=actor, name=name, grant_id=required_id(request.POST, "revoke"))
    else:
        permissions.grant_secret(actor=actor, name=name, grantee=request.POST.get("grantee", ""))
    return go(request, actor, "secret", name)


@page(Role.ADMIN, "POST")
def delete(request: HttpRequest, actor: Actor, name: str) -> HttpResponse:
    permissions.delete_secret(actor=actor, name=name)
    return go(request, actor, "secrets")


@page(Role.ADMIN, "GET POST")
def hosts(request: HttpRequest, actor: Actor) -> HttpResponse:
    if "remove" in request.POST:
        permissions.remove_host(actor=actor, host_id=required_id(request.POST, "remove"))
        return go(request, actor, "hosts")
    form = HostForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            permissions.allow_host(actor=actor, **form.cleaned_data)
            return go(request, actor, "hosts")
    return render(request, "secrets/hosts.html", {"tab": "hosts", "form": form, "hosts": allowed_hosts(actor)})


urlpatterns = [
    path("settings/secrets", listing, name="secrets"),
    path("settings/secrets/new", new, name="new_secret"),
    path("settings/secrets/<slug:name>", secret, name="secret"),
    path("settings/secrets/<slug:name>/grant", grant, name="grant_secret"),
    path("settings/secrets/<slug:name>/delete", delete, name="delete_secret"),
    path("settings/hosts", hosts, name="hosts"),
]
