import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from audit.events import Action
from audit.record import record
from cadau import keys
from cadau.validation import validate
from cadau.workspaces.access import Actor, Door
from cadau.workspaces.actions.accounts import create_account
from cadau.workspaces.actions.members import add_member
from cadau.workspaces.models.invitation import Invitation
from cadau.workspaces.models.workspace import Role, Workspace
from cadau.workspaces.operators import SiteActor
from cadau.workspaces.people import get_invitation, invitation_for, invitations_of, members_of

LIFETIME = timedelta(days=7)


@transaction.atomic
def invite(*, actor: Actor, invitee: str, role: str) -> str:
    """The invitation's key, which is not stored and cannot be shown again."""
    actor.require_write(Role.ADMIN)
    # Two people may share a name, but an address is one person's, and a corrected role must replace the wrong one.
    for earlier in invitations_of(actor).filter(invitee__iexact=invitee, invitee__contains="@"):
        revoke_invitation(actor=actor, invitation=earlier)
    key = secrets.token_hex(20)
    invitation = Invitation(
        inviter=members_of(actor).get(user=actor.user),
        invitee=invitee,
        role=role,
        digest=keys.digest(key),
        expires_at=timezone.now() + LIFETIME,
    )
    validate(invitation).save()
    record(actor, Action.INVITATION_CREATED, invitation, role=role)
    return key


@transaction.atomic
def revoke_invitation(*, actor: Actor, invitation: Invitation) -> None:
    actor.require_write(Role.ADMIN)
    invitation = get_invitation(actor, invitation.pk)
    record(actor, Action.INVITATION_REVOKED, invitation)
    invitation.delete()


@transaction.atomic
def accept_invitation(*, user: User, key: str) -> Workspace:
    """A member who opens one keeps their role, and leaves the link for the person it was meant for."""
    workspace = Workspace.locked(invitation_for(key).inviter.workspace_id)
    # Read again under the lock, so that of two people with the same link only one gets in.
    invitation = invitation_for(key)
    if not workspace.memberships.filter(user=user).exists():
        inviter = Actor(workspace, invitation.inviter.user, Role.ADMIN, Door.PAGE)
        add_member(actor=inviter, user=user, role=invitation.role)
        invitation.delete()
    return workspace


@transaction.atomic
def join_as_newcomer(*, key: str, username: str, email: str, password_hash: str) -> User:
    user = create_account(actor=SiteActor(None, Door.PAGE), username=username, email=email, password_hash=password_hash)
    accept_invitation(user=user, key=key)
    return user
