"""Try a message, and what Messages shares with it: keeping a message as a test, and suggesting skills by name."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext_lazy as _

from cadau.forms import TextField
from cadau.query import required_id
from cadau.workspaces.access import Actor
from cadau.workspaces.actions.spending import admit
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import is_htmx, page
from skills.access.listing import list_skills
from skills.access.skills import get_skill
from skills.access.trigger_tests import get_test, run_tests
from skills.actions.recall import recall
from skills.actions.trigger_tests import add_test

MOST_SUGGESTIONS = 8


class MessageForm(forms.Form):
    message = TextField(
        label=_("Message"),
        widget=forms.Textarea(
            {"rows": 3, "autofocus": True, "placeholder": _("A message, as a user would really write it")}
        ),
    )


@page(methods="GET POST")
def try_message(request: HttpRequest, actor: Actor) -> HttpResponse:
    """The message is posted, so that it stays out of addresses and logs."""
    form = MessageForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        admit(actor)
    return _tried(request, actor, form, selector=True)


@page()
def explain_test(request: HttpRequest, actor: Actor, skill_id: int, test_id: int) -> HttpResponse:
    test = get_test(get_skill(actor, skill_id), test_id)
    return _tried(request, actor, MessageForm({"message": test.message}), selector=False)


def _tried(request: HttpRequest, actor: Actor, form: MessageForm, *, selector: bool) -> HttpResponse:
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        message = form.cleaned_data["message"]
        found = recall(actor=actor, message=message, selector=selector, counted=False, explain=True)
        context |= {"message": message, "found": found}
    return render(request, "recall/_tried.html" if is_htmx(request) else "recall/try.html", context)


@page(Role.EDITOR, "POST")
def keep_tried(request: HttpRequest, actor: Actor) -> HttpResponse:
    return keep_as_test(request, actor, request.POST.get("message", ""))


def keep_as_test(request: HttpRequest, actor: Actor, message: str) -> HttpResponse:
    """The posted `should` or `should_not` names the skill."""
    should = "should_not" not in request.POST
    skill = get_skill(actor, required_id(request.POST, "should" if should else "should_not"))
    test = add_test(actor=actor, skill=skill, message=message, should_recall=should)
    return render(request, "recall/_kept.html", {"skill": skill, "result": run_tests(actor, [test])[0]})


@page()
def suggest(request: HttpRequest, actor: Actor) -> HttpResponse:
    skills = list_skills(actor, {"q": request.GET.get("q", ""), "state": "active"})[:MOST_SUGGESTIONS]
    return render(request, "recall/_suggestions.html", {"skills": skills})


urlpatterns = [
    path("skills/try", try_message, name="try_message"),
    path("skills/try/keep", keep_tried, name="keep_tried"),
    path("skills/suggest", suggest, name="suggest_skills"),
    path("skills/<int:skill_id>/tests/<int:test_id>", explain_test, name="explain_test"),
]
