from django.contrib.auth.models import User
from django.db import transaction

from audit.events import Action
from audit.record import record
from cadau.validation import validate
from cadau.workspaces.access import Actor, Door, actor_for_member
from cadau.workspaces.actions.tokens import create_token
from cadau.workspaces.actions.workspaces import create_workspace
from cadau.workspaces.models.token import Scope
from cadau.workspaces.models.workspace import Membership, Role, Workspace


@transaction.atomic
def bootstrap(*, username: str, slug: str) -> str:
    """Make the user the workspace's admin, creating what is missing. Returns a new write token."""
    user = User.objects.filter(username=username).first()
    if user is None:
        user = User(username=username)
        user.set_unusable_password()
        validate(user).save()
    workspace = Workspace.objects.filter(slug=slug).first()
    if workspace is None:
        create_workspace(founder=user, slug=slug, name=slug, door=Door.COMMAND)
    elif not workspace.memberships.filter(user=user, role=Role.ADMIN).exists():
        member, added = Membership.objects.update_or_create({"role": Role.ADMIN}, workspace=workspace, user=user)
        action = Action.MEMBER_ADDED if added else Action.MEMBER_ROLE_CHANGED
        record(Actor.system(workspace, Door.COMMAND), action, member, role=Role.ADMIN)
    return create_token(actor=actor_for_member(user, slug, Door.COMMAND), name="bootstrap", scope=Scope.WRITE)[1]
