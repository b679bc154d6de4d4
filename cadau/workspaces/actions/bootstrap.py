from django.contrib.auth.models import User
from django.db import transaction

from cadau.errors import Conflict
from cadau.workspaces.access import Actor, Door, actor_for_member
from cadau.workspaces.actions.accounts import create_account
from cadau.workspaces.actions.members import add_member, change_role
from cadau.workspaces.actions.tokens import create_token
from cadau.workspaces.actions.workspaces import create_workspace
from cadau.workspaces.models.token import Scope
from cadau.workspaces.models.workspace import Role, Workspace
from cadau.workspaces.operators import SiteActor


@transaction.atomic
def bootstrap(*, username: str, slug: str) -> str:
    """Make the user the workspace's admin, creating what is missing. Returns a new write token."""
    user = User.objects.filter(username__iexact=username).first()
    user = user or create_account(actor=SiteActor(None, Door.COMMAND), username=username)
    if not user.is_active:
        raise Conflict(f"The account {user} is disabled, so its token would not work.")
    workspace = Workspace.objects.filter(slug__iexact=slug).first()
    slug = workspace.slug if workspace else slug
    if workspace is None:
        create_workspace(founder=user, slug=slug, name=slug, door=Door.COMMAND)
    elif member := workspace.memberships.filter(user=user).first():
        change_role(actor=Actor.system(workspace, Door.COMMAND), member=member, role=Role.ADMIN)
    else:
        add_member(actor=Actor.system(workspace, Door.COMMAND), user=user, role=Role.ADMIN)
    return create_token(actor=actor_for_member(user, slug, Door.COMMAND), name="bootstrap", scope=Scope.WRITE)[1]
