"""My agents, and their knowledge documents."""

import hashlib
from pathlib import PurePath
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.db.models.functions import Length
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext_lazy as _

from cadau.errors import Conflict, Invalid
from cadau.forms import TextField, refusals_on
from cadau.paging import paginate
from cadau.query import ticked_ids
from cadau.validation import require_storable
from cadau.workspaces.access import Actor
from cadau.workspaces.page import go, page
from conversations.access.agents import agents_of, get_agent, get_knowledge
from conversations.actions.agents import delete_agent, delete_knowledge, save_agent, save_knowledge
from conversations.agent import limits
from conversations.agent.files import File
from conversations.models.agent import Knowledge, Tool, default_tools
from skills.access.skills import all_skills, unarchived_skills
from skills.models.skill import Skill
from skills.pack.limits import check_size
from skills.pack.secrets import PLACEHOLDER


class AgentForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    soul = TextField(
        label=_("Soul"),
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text=_("Who it is and how it speaks. Steps for a job belong in a skill."),
    )
    memory = TextField(
        label=_("Memory notes"),
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text=_("What it should always know about you. Where a skill says otherwise, the skill wins."),
    )
    tools = forms.MultipleChoiceField(
        label=_("Tools"),
        choices=Tool.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("For one round, it also has the tools that a recalled skill declares."),
    )
    every_skill = forms.BooleanField(label=_("Recall from every skill of the workspace"), required=False)


class KnowledgeForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=200)
    text = TextField(label=_("Text"), widget=forms.Textarea({"class": "source"}))
    overrides = forms.BooleanField(
        label=_("This document overrides skills"),
        required=False,
        help_text=_("Where it disagrees with a skill, the agent follows this document. Keep an override short."),
    )


def _say_saved(request: HttpRequest, typed: str, stored: str) -> None:
    messages.success(request, _("Saved."))
    if names := set(PLACEHOLDER.findall(stored)) - set(PLACEHOLDER.findall(typed)):
        messages.warning(request, _("Credentials were masked: %(names)s") % {"names": ", ".join(sorted(names))})


def _stamp(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


def _require_seen(request: HttpRequest, stamp: str) -> None:
    if request.POST.get("seen", stamp) != stamp:
        raise Conflict(str(_("This was changed elsewhere while you were editing it. Save again to replace that text.")))


def _ticked(actor: Actor, request: HttpRequest) -> list[Skill]:
    return list(all_skills(actor).filter(pk__in=ticked_ids(request.POST, "skills")).only("name").order_by("name"))


def _choices(actor: Actor, chosen: list[Skill], search: str = "") -> dict[str, Any]:
    """The chosen skills, and a screenful of others."""
    others = unarchived_skills(actor).exclude(pk__in=[skill.pk for skill in chosen]).filter(name__icontains=search)
    return {"chosen": chosen, "offered": paginate(others.only("name").order_by("-revision"), {})}


@page(methods="POST")
def find_skills(request: HttpRequest, actor: Actor) -> HttpResponse:
    search = request.POST.get("q", "").strip()
    require_storable(search, "q")
    return render(request, "agents/_skills.html", _choices(actor, _ticked(actor, request), search))


@page()
def listing(request: HttpRequest, actor: Actor) -> HttpResponse:
    counts = {"documents": Count("knowledge", distinct=True), "chosen": Count("skills", distinct=True)}
    return render(request, "agents/list.html", {"agents": agents_of(actor).annotate(**counts).order_by("name")})


@page(methods="GET POST")
def edit(request: HttpRequest, actor: Actor, agent_id: int | None = None) -> HttpResponse:
    agent = None if agent_id is None else get_agent(actor, agent_id)
    seen = _stamp(agent.soul, agent.memory) if agent else ""
    if request.method == "POST":
        form, chosen = AgentForm(request.POST), _ticked(actor, request)
        if form.is_valid():
            with refusals_on(form):
                _require_seen(request, seen)
                given = dict(form.cleaned_data)
                skill_ids = None if given.pop("every_skill") else [skill.pk for skill in chosen]
                saved = save_agent(actor=actor, agent=agent, skill_ids=skill_ids, **given)
                _say_saved(request, given["soul"] + given["memory"], saved.soul + saved.memory)
                return go(request, actor, "agent", saved.pk)
    else:
        form = AgentForm(initial=vars(agent) if agent else {"tools": default_tools(), "every_skill": True})
        chosen = list(agent.skills.only("name").order_by("name")) if agent else []
    context: dict[str, Any] = {"agent": agent, "form": form, "seen": seen, **_choices(actor, chosen)}
    context["documents"] = agent and agent.knowledge.defer("text").annotate(characters=Length("text"))
    return render(request, "agents/agent.html", context)


@page(methods="POST")
def delete(request: HttpRequest, actor: Actor, agent_id: int) -> HttpResponse:
    delete_agent(actor=actor, agent=get_agent(actor, agent_id))
    return go(request, actor, "agents")


@page(methods="GET POST")
def knowledge(request: HttpRequest, actor: Actor, agent_id: int, document_id: int | None = None) -> HttpResponse:
    agent = get_agent(actor, agent_id)
    document = Knowledge() if document_id is None else get_knowledge(agent, document_id)
    if document.pk and "delete" in request.POST:
        delete_knowledge(actor=actor, document=document)
        return go(request, actor, "agent", agent_id)
    form, seen = KnowledgeForm(request.POST or None, initial=vars(document)), _stamp(document.text)
    if form.is_valid():
        with refusals_on(form):
            _require_seen(request, seen)
            for name, value in form.cleaned_data.items():
                setattr(document, name, value)
            save_knowledge(actor=actor, agent=agent, documents=[document])
            _say_saved(request, form.cleaned_data["text"], document.text)
            return go(request, actor, "agent", agent_id)
    context = {"agent": agent, "document_id": document_id, "form": form, "seen": seen}
    return render(request, "agents/knowledge.html", context)


@page(methods="POST")
def upload(request: HttpRequest, actor: Actor, agent_id: int) -> HttpResponse:
    agent, uploads = get_agent(actor, agent_id), request.FILES.getlist("files")
    if not uploads:
        raise Invalid(str(_("Choose at least one file.")))
    check_size(str(_("The upload")), sum(upload.size or 0 for upload in uploads), limits.ATTACHMENT_BYTES)
    files = [File(upload.name or "", upload.read()) for upload in uploads]
    documents = [Knowledge(title=PurePath(file.name).stem[:200], text=file.text) for file in files]
    typed = "".join(document.text for document in documents)
    save_knowledge(actor=actor, agent=agent, documents=documents)
    _say_saved(request, typed, "".join(document.text for document in documents))
    return go(request, actor, "agent", agent_id)


urlpatterns = [
    path("agents", listing, name="agents"),
    path("agents/new", edit, name="new_agent"),
    path("agents/skills", find_skills, name="agent_skills"),
    path("agents/<int:agent_id>", edit, name="agent"),
    path("agents/<int:agent_id>/delete", delete, name="delete_agent"),
    path("agents/<int:agent_id>/knowledge/new", knowledge, name="new_knowledge"),
    path("agents/<int:agent_id>/knowledge/upload", upload, name="upload_knowledge"),
    path("agents/<int:agent_id>/knowledge/<int:document_id>", knowledge, name="knowledge"),
]
