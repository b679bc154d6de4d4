"""Summarising a skill's function type. It is state, so it makes no version."""

from django.utils.translation import gettext as _

from cadau.errors import ModelFailed
from cadau.jobs.actions import enqueue
from cadau.jobs.models import Job
from cadau.jobs.runner import Run
from cadau.workspaces.access import Actor
from cadau.workspaces.actions.spending import admit, model_for
from cadau.workspaces.endpoints import chat_endpoint
from cadau.workspaces.models.workspace import Role
from skills.access.skills import function_types, get_skill
from skills.actions.state import set_function_type
from skills.models.content import Writer, document_of
from skills.models.skill import Skill
from skills.pack.function_type import guess_function_type, summarise_function_type

TASK = "skills.tasks.function_type.summarise"
MODEL_SECONDS = 60


def infer_function_type(*, actor: Actor, skill: Skill) -> Job:
    actor.require_write(Role.EDITOR)
    get_skill(actor, skill.pk)
    admit(actor)
    return enqueue(TASK, actor=actor, skill_id=skill.pk)


def refresh_function_type(*, actor: Actor, skill: Skill) -> None:
    """After a deposit. The skill has a tag already, so only a model could improve on it."""
    if chat_endpoint():
        enqueue(TASK, actor=actor, skill_id=skill.pk)


def summarise_type(*, actor: Actor, skill_id: int, run: Run) -> None:
    skill = get_skill(actor, skill_id)
    document, tags = document_of(skill), function_types(actor)
    tag, drafted_by, notes = guess_function_type(document, tags), Writer.RULES, []
    if model := model_for(actor.workspace, seconds=MODEL_SECONDS):
        try:
            tag, drafted_by = summarise_function_type(document, tags, model), Writer.MODEL
        except ModelFailed as failure:
            notes = [_("The model failed, so Cadau's rules chose the type."), str(failure)]
    with run.finishing() as job:
        set_function_type(actor=actor, skill=skill, function_type=tag)
        job.skill_id, job.drafted_by, job.notes, job.result = skill.pk, drafted_by, notes, {"function_type": tag}
