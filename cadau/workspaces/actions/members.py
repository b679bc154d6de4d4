from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from audit.events import Action
from audit.record import record
from cadau.errors import Conflict
from cadau.validation import validate
from cadau.workspaces.access import Actor
from cadau.workspaces.models.notice import Kind, Notice
from cadau.workspaces.models.workspace import Membership, Role, Workspace
from cadau.workspaces.people import get_member


@transaction.atomic
def add_member(*, actor: Actor, user: User, role: str) -> Membership:
    actor.require_write(Role.ADMIN)
    Workspace.locked(actor.workspace_id)
    if Membership.objects.filter(workspace=actor.workspace, user=user).exists():
        raise Conflict(_("%(name)s is already a member.") % {"name": user.get_username()})
    member = validate(Membership(workspace=actor.workspace, user=user, role=role))
    member.save()
    record(actor, Action.MEMBER_ADDED, member, role=role)
    return member


@transaction.atomic
def change_role(*, actor: Actor, member: Membership, role: str) -> None:
    actor.require_write(Role.ADMIN)
    Workspace.locked(actor.workspace_id)
    member = get_member(actor, member.pk)
    if member.role == role:
        return
    keep_an_admin(member)
    before, member.role = member.role, role
    validate(member).save(update_fields=["role"])
    # Only an admin has any, and they must not come back to life with a later promotion.
    member.invitations.all().delete()
    record(actor, Action.MEMBER_ROLE_CHANGED, member, before=before, role=role)
    if member.user != actor.user:
        Notice.objects.create(membership=member, kind=Kind.ROLE, sender=actor.name, subject=role)


@transaction.atomic
def remove_member(*, actor: Actor, member: Membership) -> None:
    """Their tokens, feeds and invitations go with the membership. Anyone may leave."""
    actor.require_write(Role.VIEWER if member.user_id == actor.user_id else Role.ADMIN)
    Workspace.locked(actor.workspace_id)
    member = get_member(actor, member.pk)
    keep_an_admin(member)
    record(actor, Action.MEMBER_REMOVED, member, role=member.role, tokens=member.tokens.filter(revoked_at=None).count())
    member.delete()


def keep_an_admin(member: Membership) -> None:
    """Refuse to take away the last admin who can sign in. The lock keeps two from removing each other at once."""
    Workspace.locked(member.workspace_id)
    admins = Membership.objects.filter(workspace=member.workspace_id, role=Role.ADMIN, user__is_active=True)
    if list(admins[:2]) == [member]:
        message = _("%(name)s is the last admin of %(workspace)s. Make someone else an admin first.")
        raise Conflict(message % {"name": member, "workspace": member.workspace})
