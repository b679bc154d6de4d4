from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _

from cadau.forms import refusals_on
from cadau.query import required_id, whole_number
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import go, page
from skills.access.changes import compare
from skills.access.files import findings_for
from skills.access.skills import get_skill, get_version
from skills.actions.drafts import Origin
from skills.actions.skills import create_skill, require_editable, update_skill
from skills.models.content import document_of
from skills.models.skill import Skill
from skills.pack import limits
from skills.pack.document import Document
from skills.pack.merge import merge_documents
from skills.pack.task_card import TaskCard, add_card
from skills.pages.skill_form import BLANK, SkillForm, TaskCardForm


@page(Role.EDITOR, "GET POST")
def editor(request: HttpRequest, actor: Actor, skill_id: int | None = None) -> HttpResponse:
    skill = None if skill_id is None else get_skill(actor, skill_id)
    # One that is archived in mid-edit is refused on the form, which keeps the text.
    if skill and (request.method != "POST" or not skill.archived_at):
        require_editable(actor, skill)
    current = document_of(skill) if skill else BLANK
    card = TaskCardForm(request.POST or None)
    if request.method != "POST":
        form = SkillForm(initial=SkillForm.values_of(current))
        return render(request, "skills/editor.html", {"skill": skill, "form": form, "card": card})

    form = SkillForm(request.POST)
    typed = form.document(current)
    seen = whole_number(request.POST, "version", default=skill.version if skill else 1)
    overruled = None
    if "from_card" in request.POST and card.is_valid():
        form = _refilled(request, add_card(typed, TaskCard(**card.cleaned_data)))
    elif "merge" in request.POST and skill:
        # What came in since the version in the form stays a conflict, and is shown again below.
        base = get_version(skill, whole_number(request.POST, "merge", default=seen))
        merged = merge_documents(document_of(base), document_of(get_version(skill, seen)), typed)
        form, overruled = _refilled(request, merged.document), merged.conflicts
    elif form.is_valid():
        with refusals_on(form):
            origin = Origin(form.cleaned_data["reason"])
            if skill:
                saved = update_skill(actor=actor, skill=skill, changes=typed, expected_version=seen, origin=origin)
            else:
                saved = create_skill(actor=actor, document=typed, origin=origin)
            announce(request, skill, saved)
            return go(request, actor, "skill", saved.pk)

    skill = skill and get_skill(actor, skill.pk)
    conflict = skill and _conflict(skill, seen)
    context = {"skill": skill, "form": form, "card": card, "conflict": conflict, "overruled": overruled}
    return render(request, "skills/editor.html", context)


def announce(request: HttpRequest, before: Skill | None, after: Skill) -> None:
    if before and after.version == before.version:
        messages.info(request, _("Nothing changed, so there is no new version."))
    else:
        messages.success(request, _("Published as version %(number)d.") % {"number": after.version})


def _refilled(request: HttpRequest, document: Document) -> SkillForm:
    """The form with new text in it, and without complaints: the writer has not tried to publish yet."""
    form = SkillForm(request.POST.dict() | SkillForm.values_of(document))
    form.errors.clear()
    return form


def _conflict(skill: Skill, seen: int) -> dict[str, Any] | None:
    if seen == skill.version:
        return None
    latest = get_version(skill, skill.version)
    return {"base": seen, "latest": latest, "changes": compare(get_version(skill, seen), latest)}


def typed_in_editor(request: HttpRequest, actor: Actor) -> tuple[Skill | None, Document]:
    """The skill that the editor is open on, if any, and its unsaved text."""
    skill = get_skill(actor, required_id(request.POST, "skill")) if "skill" in request.POST else None
    document = SkillForm(request.POST).document(document_of(skill) if skill else BLANK)
    limits.check_document(document)
    return skill, document


@page(Role.EDITOR, "POST")
def preview(request: HttpRequest, actor: Actor) -> HttpResponse:
    return render(request, "skills/_preview.html", {"document": typed_in_editor(request, actor)[1]})


@page(Role.EDITOR, "POST")
def check(request: HttpRequest, actor: Actor) -> HttpResponse:
    skill, document = typed_in_editor(request, actor)
    findings = findings_for(document, skill.files if skill else {})
    context = {"blank": not (document.description or document.body), "findings": findings}
    return render(request, "skills/_checked.html", context)


urlpatterns = [
    path("skills/new", editor, name="new_skill"),
    path("skills/preview", preview, name="preview_skill"),
    path("skills/check", check, name="check_skill"),
    path("skills/<int:skill_id>/edit", editor, name="edit_skill"),
]
