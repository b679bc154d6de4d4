"""Loading members, invitations, tokens and notices for a caller."""

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from cadau import keys
from cadau.errors import or_not_found
from cadau.workspaces.access import Actor
from cadau.workspaces.models.invitation import Invitation
from cadau.workspaces.models.notice import Notice
from cadau.workspaces.models.token import Token
from cadau.workspaces.models.workspace import Membership, Role


def members_of(actor: Actor) -> QuerySet[Membership]:
    return Membership.objects.filter(workspace=actor.workspace).select_related("user").order_by("user__username")


def get_member(actor: Actor, member_id: int) -> Membership:
    return or_not_found(members_of(actor).filter(pk=member_id).first(), _("There is no such member."))


def invitations_of(actor: Actor) -> QuerySet[Invitation]:
    actor.require(Role.ADMIN)
    return _live_invitations().filter(inviter__workspace=actor.workspace).order_by("-pk")


def get_invitation(actor: Actor, invitation_id: int) -> Invitation:
    return or_not_found(invitations_of(actor).filter(pk=invitation_id).first(), _("There is no such invitation."))


def live_invitation(key: str) -> Invitation | None:
    return _live_invitations().filter(digest=keys.digest(key)).first()


def invitation_for(key: str) -> Invitation:
    invitation = live_invitation(key)
    return or_not_found(invitation, _("This invitation has been used, has expired or was revoked. Ask for a new one."))


def _live_invitations() -> QuerySet[Invitation]:
    """An invitation is good only while its maker could make it again."""
    live = Invitation.objects.filter(
        expires_at__gt=timezone.now(), inviter__role=Role.ADMIN, inviter__user__is_active=True
    )
    return live.select_related("inviter__workspace", "inviter__user")


def tokens_for(actor: Actor) -> QuerySet[Token]:
    """One's own live tokens, and for an admin everyone's."""
    unexpired = Q(expires_at=None) | Q(expires_at__gt=timezone.now())
    tokens = Token.objects.filter(unexpired, membership__workspace=actor.workspace, revoked_at=None)
    if not actor.is_admin:
        tokens = tokens.filter(membership__user=actor.user)
    return tokens.select_related("membership__user").order_by("-pk")


def get_token(actor: Actor, token_id: int) -> Token:
    return or_not_found(tokens_for(actor).filter(pk=token_id).first(), _("There is no such token."))


def notices_for(actor: Actor) -> QuerySet[Notice]:
    return Notice.objects.filter(membership__workspace=actor.workspace, membership__user=actor.user).order_by("-pk")
