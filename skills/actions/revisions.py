"""The workspace's row orders all writes to its skills, and tells every process's index that there was one."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Workspace


@contextmanager
def writing(actor: Actor) -> Iterator[Workspace]:
    """A transaction that has the workspace's skills to itself. Revisions therefore commit in order."""
    with transaction.atomic():
        yield Workspace.objects.select_for_update(no_key=True).get(pk=actor.workspace_id)


def next_revision(actor: Actor, locked: Workspace) -> int:
    """The revision to stamp on a skill that is being written."""
    locked.revision += 1
    Workspace.objects.filter(pk=locked.pk).update(revision=locked.revision)
    actor.workspace.revision = locked.revision
    return locked.revision
