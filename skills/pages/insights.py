from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from cadau.paging import paginate
from cadau.workspaces.access import Actor
from cadau.workspaces.page import go, page
from skills.access.health import KINDS, Checkup
from skills.access.insights import usage_report
from skills.access.skills import get_skill

TEST_SECONDS = 1.5


@page()
def insights(request: HttpRequest, actor: Actor) -> HttpResponse:
    return render(request, "insights/insights.html", {"report": usage_report(actor, request.GET)})


@page()
def health(request: HttpRequest, actor: Actor, skill_id: int = 0) -> HttpResponse:
    """It follows the page, because after a change it compares every skill and runs every trigger test."""
    checkup = Checkup(actor, get_skill(actor, skill_id)) if skill_id else Checkup(actor, seconds=TEST_SECONDS)
    context = {"health": checkup.groups(), "tests_left": checkup.tests_left, "skill": checkup.only}
    return render(request, "insights/_health.html", context)


@page()
def troubles(request: HttpRequest, actor: Actor, kind: str) -> HttpResponse:
    checkup = Checkup(actor, seconds=TEST_SECONDS)
    if kind not in KINDS or not (lines := checkup.lines(kind)):
        return go(request, actor, "insights")
    shown = paginate(lines, request.GET)
    context = {"kind": KINDS[kind], "size": len(lines), "page": shown, "troubles": checkup.explain(shown.rows)}
    return render(request, "insights/troubles.html", context)


@page()
def skill_usage(request: HttpRequest, actor: Actor, skill_id: int) -> HttpResponse:
    skill = get_skill(actor, skill_id)
    context = {"skill": skill, "tab": "skill_usage", "report": usage_report(actor, request.GET, skill)}
    return render(request, "insights/usage.html", context)


urlpatterns = [
    path("insights", insights, name="insights"),
    path("insights/health", health, name="health"),
    path("insights/<slug:kind>", troubles, name="troubles"),
    path("skills/<int:skill_id>/usage", skill_usage, name="skill_usage"),
    path("skills/<int:skill_id>/health", health, name="skill_health"),
]
