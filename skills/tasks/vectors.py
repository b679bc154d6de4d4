from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from cadau.jobs.models import ACTIVE, Job, Status
from cadau.jobs.periodic import every
from cadau.jobs.runner import Run
from cadau.workspaces.access import Actor
from cadau.workspaces.endpoints import embedding_endpoint
from cadau.workspaces.models.workspace import Workspace
from skills.actions.revisions import EMBED_TASK, ask_for_vectors, writing
from skills.actions.vectors import skills_without_vectors, store_some_vectors, tests_without_vectors

RETRY_AFTER = timedelta(minutes=10)


def make_vectors(run: Run) -> None:
    """Each batch is stored by itself, so a job that is interrupted goes on from where it was."""
    older = Job.objects.filter(workspace=run.job.workspace, task=EMBED_TASK, status=Status.RUNNING, pk__lt=run.job.pk)
    # An import queues job after job. The one that is already at work reads on until nothing is left.
    if older.exists():
        return
    while store_some_vectors(actor=run.actor):
        pass


@every(seconds=30)
def ask_for_missing_vectors() -> None:
    """After the embedding model was set or changed, or its server was down."""
    endpoint = embedding_endpoint()
    if endpoint is None:
        return
    lately = Q(status__in=ACTIVE) | Q(status=Status.FAILED, finished_at__gt=timezone.now() - RETRY_AFTER)
    for workspace in Workspace.objects.exclude(pk__in=Job.objects.filter(lately, task=EMBED_TASK).values("workspace")):
        actor = Actor.system(workspace)
        if any(lacking(actor, endpoint.model).exists() for lacking in (skills_without_vectors, tests_without_vectors)):
            with writing(actor) as locked:
                ask_for_vectors(locked)
