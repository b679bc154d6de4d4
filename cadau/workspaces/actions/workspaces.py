from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.module_loading import import_string

from audit.events import Action
from audit.record import record
from cadau.validation import validate
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Membership, Role, Workspace


@transaction.atomic
def create_workspace(*, founder: User, slug: str, name: str, door: str) -> Actor:
    workspace = validate(Workspace(slug=slug, name=name))
    workspace.save()
    Membership.objects.create(workspace=workspace, user=founder, role=Role.ADMIN)
    actor = Actor(workspace, founder, Role.ADMIN, door)
    record(actor, Action.WORKSPACE_CREATED, workspace)
    _stock(workspace)
    return actor


def stock_all() -> None:
    """Bring every workspace's built-in skills up to this release."""
    for workspace in Workspace.objects.all():
        _stock(workspace)


def _stock(workspace: Workspace) -> None:
    import_string(settings.CADAU_WORKSPACE_STOCKER)(actor=Actor.system(workspace))
