"""A skill's Tests tab, and the editor's panel on what a change does to the tests."""

from io import BytesIO

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from cadau.errors import Invalid, TooLarge
from cadau.forms import TextField, refusals_on
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import go, page
from skills.access.skills import get_skill
from skills.access.trigger_tests import get_test, reports_on, run_tests, tests_of
from skills.actions.effects import effect_of
from skills.actions.trigger_tests import add_tests, remove_test
from skills.pack.trigger_tests import read_tests, write_tests
from skills.pages.editor import typed_in_editor


class TriggerTestForm(forms.Form):
    message = TextField(
        label=gettext_lazy("Add a test"),
        widget=forms.Textarea({"rows": 2, "placeholder": gettext_lazy("A message, as a user would really write it")}),
    )
    should_recall = forms.BooleanField(required=False)


@page(methods="GET POST")
def tests_tab(request: HttpRequest, actor: Actor, skill_id: int) -> HttpResponse:
    skill = get_skill(actor, skill_id)
    form = TriggerTestForm(request.POST if request.method == "POST" else None)
    if form.is_bound:
        actor.require_write(Role.EDITOR)
    if form.is_valid():
        with refusals_on(form):
            test = form.cleaned_data["message"], form.cleaned_data["should_recall"]
            if not add_tests(actor=actor, skill=skill, tests=[test]):
                messages.info(request, _("That test is here already."))
            return go(request, actor, "skill_tests", skill.pk)
    results = sorted(run_tests(actor, tests_of(skill)), key=lambda result: result.passed is not False)
    context = {"skill": skill, "tab": "skill_tests", "form": form, "results": results, "reports": reports_on(skill)}
    context["failing"] = sum(result.passed is False for result in results)
    context["wanted"] = [result for result in results if result.test.should_recall]
    context["unwanted"] = [result for result in results if not result.test.should_recall]
    return render(request, "recall/tests.html", context)


@page(Role.EDITOR, "POST")
def remove(request: HttpRequest, actor: Actor, skill_id: int, test_id: int) -> HttpResponse:
    remove_test(actor=actor, test=get_test(get_skill(actor, skill_id), test_id))
    return go(request, actor, "skill_tests", skill_id)


@page(Role.EDITOR, "POST")
def import_tests(request: HttpRequest, actor: Actor, skill_id: int) -> HttpResponse:
    skill = get_skill(actor, skill_id)
    try:
        if "file" not in request.FILES:
            raise Invalid(_("Choose a file."))
        count = len(add_tests(actor=actor, skill=skill, tests=read_tests(request.FILES.getlist("file")[0])))
    except (Invalid, TooLarge) as refusal:
        messages.error(request, str(refusal))
    else:
        added = ngettext("%(count)d test was added or changed.", "%(count)d tests were added or changed.", count)
        messages.success(request, added % {"count": count})
    return go(request, actor, "skill_tests", skill_id)


@page()
def export_tests(request: HttpRequest, actor: Actor, skill_id: int) -> FileResponse:
    skill = get_skill(actor, skill_id)
    return FileResponse(BytesIO(write_tests(tests_of(skill))), as_attachment=True, filename=f"{skill.slug}-tests.json")


@page(Role.EDITOR, "POST")
def effect(request: HttpRequest, actor: Actor) -> HttpResponse:
    skill, document = typed_in_editor(request, actor)
    return render(request, "recall/_effect.html", {"effect": effect_of(actor=actor, skill=skill, document=document)})


urlpatterns = [
    path("skills/effect", effect, name="test_effect"),
    path("skills/<int:skill_id>/tests", tests_tab, name="skill_tests"),
    path("skills/<int:skill_id>/tests/import", import_tests, name="import_tests"),
    path("skills/<int:skill_id>/tests/export", export_tests, name="export_tests"),
    path("skills/<int:skill_id>/tests/<int:test_id>/remove", remove, name="remove_test"),
]
