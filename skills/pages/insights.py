from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from cadau.paging import paginate
from cadau.workspaces.access import Actor
from cadau.workspaces.page import go, page
from skills.access.health import health_of
from skills.access.insights import usage_report
from skills.access.skills import get_skill


@page()
def insights(request: HttpRequest, actor: Actor) -> HttpResponse:
    context = {"report": usage_report(actor, request.GET), "health": health_of(actor)}
    return render(request, "insights/insights.html", context)


@page()
def troubles(request: HttpRequest, actor: Actor, kind: str) -> HttpResponse:
    for group in health_of(actor):
        if group.kind == kind:
            context = {"group": group, "page": paginate(group.troubles, request.GET)}
            return render(request, "insights/troubles.html", context)
    return go(request, actor, "insights")


@page()
def skill_usage(request: HttpRequest, actor: Actor, skill_id: int) -> HttpResponse:
    skill = get_skill(actor, skill_id)
    context = {"report": usage_report(actor, request.GET, skill), "health": health_of(actor, skill)}
    return render(request, "insights/usage.html", {"skill": skill, "tab": "skill_usage", **context})


urlpatterns = [
    path("insights", insights, name="insights"),
    path("insights/<slug:kind>", troubles, name="troubles"),
    path("skills/<int:skill_id>/usage", skill_usage, name="skill_usage"),
]
