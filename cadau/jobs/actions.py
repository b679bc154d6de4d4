from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from audit.events import Action
from audit.record import current_request_id, record
from cadau.errors import Conflict
from cadau.jobs.broker import wake
from cadau.jobs.models import Job, Status
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role


def enqueue(task: str, *, actor: Actor, **arguments: Any) -> Job:
    """Store a job in the caller's transaction. `task` is the dotted path of a function `(run, **arguments)`."""
    job = Job.objects.create(
        workspace=actor.workspace,
        user=actor.user,
        door=actor.door,
        language=translation.get_language() or settings.LANGUAGE_CODE,
        request_id=current_request_id.get(),
        task=task,
        arguments=arguments,
    )
    transaction.on_commit(wake)
    return job


@transaction.atomic
def retry_job(*, actor: Actor, job: Job) -> None:
    actor.require_write(Role.VIEWER if job.user_id == actor.user_id else Role.ADMIN)
    failed = Job.objects.filter(pk=job.pk, workspace=actor.workspace, status=Status.FAILED)
    if not failed.update(status=Status.QUEUED, attempt=0, notes=[], finished_at=None):
        raise Conflict(_("Only a failed job can be retried."))
    record(actor, Action.JOB_RETRIED, job)
    transaction.on_commit(wake)
