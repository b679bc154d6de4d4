"""The workspace's row orders all writes to its skills, and tells every process's index that there was one."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from cadau.jobs.actions import enqueue
from cadau.jobs.models import Job, Status
from cadau.workspaces.access import Actor
from cadau.workspaces.endpoints import embedding_endpoint
from cadau.workspaces.models.workspace import Workspace

EMBED_TASK = "skills.tasks.vectors.make_vectors"


@contextmanager
def writing(actor: Actor) -> Iterator[Workspace]:
    """A transaction that has the workspace's skills to itself. Revisions therefore commit in order."""
    with transaction.atomic():
        yield Workspace.locked(actor.workspace_id)


def next_revision(actor: Actor, locked: Workspace) -> int:
    """The revision to stamp on a skill that is being written."""
    ask_for_vectors(locked)
    return raise_revision(actor, locked)


def raise_revision(actor: Actor, locked: Workspace) -> int:
    locked.revision += 1
    Workspace.objects.filter(pk=locked.pk).update(revision=locked.revision)
    actor.workspace.revision = locked.revision
    return locked.revision


def ask_for_vectors(locked: Workspace) -> None:
    """One waiting job covers every change made before it starts."""
    if (
        embedding_endpoint()
        and not Job.objects.filter(workspace=locked, task=EMBED_TASK, status=Status.QUEUED).exists()
    ):
        enqueue(EMBED_TASK, actor=Actor.system(locked))
