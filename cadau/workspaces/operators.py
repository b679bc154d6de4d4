"""Who may change what belongs to no workspace: accounts and the model."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from cadau.errors import Forbidden


@dataclass(frozen=True)
class SiteActor:
    """Someone acting outside any workspace. With no user it is a command, whose runner holds the database."""

    user: User | None
    door: str
    workspace_id = None

    @property
    def name(self) -> str:
        return self.user.get_username() if self.user else "Cadau"

    @property
    def user_id(self) -> int | None:
        return self.user.pk if self.user else None

    def require_operator(self) -> None:
        if self.user and not self.user.is_superuser:
            raise Forbidden(_("Only an operator can do this."))


def has_operator() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()
