from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from cadau.jobs.access import get_job
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import page
from skills.access.skills import get_skill
from skills.actions.function_type import infer_function_type


@page(Role.EDITOR, "POST")
def summarise(request: HttpRequest, actor: Actor, skill_id: int) -> HttpResponse:
    skill = get_skill(actor, skill_id)
    job = infer_function_type(actor=actor, skill=skill)
    return render(request, "deposit/_function_type_job.html", {"skill": skill, "job": job})


@page(Role.EDITOR)
def progress(request: HttpRequest, actor: Actor, skill_id: int, job_id: int) -> HttpResponse:
    # The job first: once it is done, the skill that is read after it has the new tag.
    job = get_job(actor, job_id)
    return render(request, "deposit/_function_type_job.html", {"skill": get_skill(actor, skill_id), "job": job})


urlpatterns = [
    path("skills/<int:skill_id>/function-type", summarise, name="summarise_type"),
    path("skills/<int:skill_id>/function-type/<int:job_id>", progress, name="summarise_type_progress"),
]
