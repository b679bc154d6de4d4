"""Who is asking, in which workspace, and what they may do."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from django.contrib.auth.models import User
from django.db import OperationalError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from cadau import keys
from cadau.errors import Forbidden, Invalid, NotFound
from cadau.prepared import prepared
from cadau.workspaces.models.token import Scope, Token
from cadau.workspaces.models.workspace import Membership, Role, Workspace

_RANK = {role: rank for rank, role in enumerate(Role.values)}
# Coarse, so that reading through the API is almost never a write.
_LAST_USED_STEP = timedelta(minutes=1)


class Door(StrEnum):
    PAGE = "page"
    API = "api"
    MCP = "mcp"
    GATEWAY = "gateway"
    FEED = "feed"
    ADMIN = "admin"
    COMMAND = "command"
    SYSTEM = "system"


@dataclass(frozen=True)
class Actor:
    workspace: Workspace
    user: User | None
    role: str
    door: str
    token: Token | None = None

    @classmethod
    def system(cls, workspace: Workspace, door: str = Door.SYSTEM) -> "Actor":
        return cls(workspace, None, Role.ADMIN, door)

    @classmethod
    def operator(cls, user: User, workspace: Workspace) -> "Actor":
        """Staff in Django admin. The caller has checked Django's permission for the change."""
        return cls(workspace, user, Role.ADMIN, Door.ADMIN)

    @property
    def name(self) -> str:
        return self.user.get_username() if self.user else "Cadau"

    @property
    def user_id(self) -> int | None:
        return self.user.pk if self.user else None

    @property
    def workspace_id(self) -> int:
        return self.workspace.pk

    @property
    def is_editor(self) -> bool:
        return self.has(Role.EDITOR)

    @property
    def is_admin(self) -> bool:
        return self.has(Role.ADMIN)

    def has(self, role: str) -> bool:
        return _RANK[self.role] >= _RANK[role]

    def require(self, role: str) -> None:
        """For reading what needs a role."""
        if not self.has(role):
            raise Forbidden(_("This needs the %(role)s role in this workspace.") % {"role": Role(role).label})

    def require_write(self, role: str) -> None:
        """For changing anything."""
        self.require(role)
        if self.token and self.token.scope != Scope.WRITE:
            raise Forbidden(_("This token is read-only."))


@prepared
def _memberships(user_id: int, slug: str) -> QuerySet[Membership]:
    return Membership.objects.select_related("workspace").filter(user_id=user_id, workspace__slug=slug)


@prepared
def _tokens(digest: str) -> QuerySet[Token]:
    return Token.objects.select_related("membership__user", "membership__workspace").filter(digest=digest)


def actor_for_member(user: User, slug: str, door: str = Door.PAGE) -> Actor:
    for membership in _memberships(user.pk, slug):
        return Actor(membership.workspace, user, membership.role, door)
    raise NotFound(_("There is no such workspace, or you are not a member of it."))


def still_allowed(actor: Actor) -> None:
    """For work that outlasts its request: refuse once the person is removed or disabled, or their token revoked."""
    member = Membership.objects.filter(workspace=actor.workspace, user=actor.user, user__is_active=True)
    if actor.token:
        member = member.filter(tokens=actor.token, tokens__revoked_at=None)
    if not member.exists():
        raise Forbidden(_("Your access to this workspace has ended."))


def actor_for_token(secret: str, door: str = Door.API) -> Actor | None:
    """A feed token opens a feed and nothing else, and no other token opens a feed."""
    if not (found := _tokens(keys.digest(secret))):
        return None
    token = found[0]
    member = token.membership
    if not token.is_live or not member.user.is_active or (token.scope == Scope.FEED) != (door == Door.FEED):
        return None
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > _LAST_USED_STEP:
        # A full disk must not stop reading.
        with suppress(OperationalError):
            Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return Actor(member.workspace, member.user, member.role, door, token)


def actor_for_command(slug: str | None) -> Actor:
    workspaces = list(Workspace.objects.filter(slug=slug) if slug else Workspace.objects.all())
    if len(workspaces) != 1:
        known = ", ".join(Workspace.objects.values_list("slug", flat=True))
        if not known:
            raise Invalid("There is no workspace yet. Make one with `cadau serve` or `cadau bootstrap`.")
        raise Invalid(f"Name a workspace with --workspace: {known}")
    return Actor.system(workspaces[0], Door.COMMAND)


def workspaces_of(user: User) -> list[Workspace]:
    return list(Workspace.objects.filter(memberships__user=user).order_by("name"))


def people_in(actor: Actor) -> list[User]:
    return list(User.objects.filter(memberships__workspace=actor.workspace).order_by("username"))
