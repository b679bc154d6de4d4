import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.events import Action
from audit.record import record
from cadau import keys
from cadau.errors import NotFound
from cadau.validation import validate
from cadau.workspaces.access import Actor
from cadau.workspaces.models.token import Token
from cadau.workspaces.models.workspace import Membership, Role


@transaction.atomic
def create_token(*, actor: Actor, name: str, scope: str, days: int | None = None) -> tuple[Token, str]:
    """The token and its secret, which is not stored and cannot be shown again. Without `days` it never expires."""
    actor.require_write(Role.VIEWER)
    secret = f"cadau_{secrets.token_hex(20)}"
    token = Token(
        membership=Membership.objects.get(workspace=actor.workspace, user=actor.user),
        name=name,
        scope=scope,
        expires_at=timezone.now() + timedelta(days=days) if days else None,
        digest=keys.digest(secret),
        last_four=secret[-4:],
    )
    validate(token).save()
    record(actor, Action.TOKEN_CREATED, token, scope=scope)
    return token, secret


@transaction.atomic
def revoke_token(*, actor: Actor, token: Token) -> None:
    if token.membership.workspace_id != actor.workspace_id:
        raise NotFound(_("There is no such token."))
    actor.require_write(Role.VIEWER if token.membership.user_id == actor.user_id else Role.ADMIN)
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        record(actor, Action.TOKEN_REVOKED, token)
