"""The one-time link that creates the first operator. Only someone who can read the server's output has it."""

import secrets

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from cadau import keys
from cadau.errors import NotFound
from cadau.workspaces.access import Door
from cadau.workspaces.actions.accounts import create_account
from cadau.workspaces.actions.workspaces import create_workspace
from cadau.workspaces.models.installation import Installation
from cadau.workspaces.operators import SiteActor, has_operator


@transaction.atomic
def setup_path() -> str | None:
    """The link while there is no operator. It is the same after a restart, and on every machine."""
    installation = Installation.locked()
    if has_operator():
        installation.sealed_setup_key = ""
    elif not installation.sealed_setup_key:
        installation.sealed_setup_key = keys.encrypt(secrets.token_hex(20))
    installation.save(update_fields=["sealed_setup_key"])
    # Spelt out, because reversing it would load every page before the server has started.
    return f"/setup/{keys.decrypt(installation.sealed_setup_key)}" if installation.sealed_setup_key else None


def require_setup_key(key: str) -> None:
    sealed = Installation.objects.values_list("sealed_setup_key", flat=True).first()
    if not sealed or not constant_time_compare(key, keys.decrypt(sealed)) or has_operator():
        raise NotFound(_("This set-up link is wrong, or has been used."))


@transaction.atomic
def set_up(*, key: str, username: str, email: str, password_hash: str, workspace_name: str) -> User:
    Installation.locked()
    require_setup_key(key)
    Installation.objects.update(sealed_setup_key="")
    user = create_account(
        actor=SiteActor(None, Door.PAGE), username=username, email=email, password_hash=password_hash, operator=True
    )
    create_workspace(founder=user, name=workspace_name, door=Door.PAGE)
    return user
