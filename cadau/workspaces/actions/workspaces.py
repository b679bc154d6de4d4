from itertools import count
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.module_loading import import_string
from django.utils.text import slugify

from audit.events import Action
from audit.record import record
from cadau.validation import validate
from cadau.workspaces.access import Actor, Door
from cadau.workspaces.models.workspace import Membership, Role, Workspace
from cadau.workspaces.operators import SiteActor


def may_create_workspace(user: User) -> bool:
    """A workspace spends the model's tokens and can invite people, so it takes an operator or their permission."""
    return user.has_perm("workspaces.add_workspace")


@transaction.atomic
def create_workspace(*, founder: User, name: str, door: str, slug: str = "") -> Actor:
    if door != Door.COMMAND and not may_create_workspace(founder):
        SiteActor(founder, door).require_operator()
    workspace = validate(Workspace(slug=slug or _free_slug(name), name=name))
    workspace.save()
    Membership.objects.create(workspace=workspace, user=founder, role=Role.ADMIN)
    actor = Actor(workspace, founder, Role.ADMIN, door)
    record(actor, Action.WORKSPACE_CREATED, workspace)
    _stock(workspace)
    return actor


@transaction.atomic
def change_settings(*, actor: Actor, **wanted: Any) -> None:
    """Any of `name`, `recall_mode`, `review_every_change` and `daily_token_cap`."""
    actor.require_write(Role.ADMIN)
    workspace = Workspace.locked(actor.workspace_id)
    changed = {name: value for name, value in wanted.items() if getattr(workspace, name) != value}
    if "daily_token_cap" in changed and actor.door != Door.ADMIN:
        SiteActor(actor.user, actor.door).require_operator()
    if changed:
        vars(workspace).update(changed)
        validate(workspace).save(update_fields=list(changed))
        record(actor, Action.SETTINGS_CHANGED, workspace, **changed)


def stock_all() -> None:
    """Bring every workspace's built-in skills up to this release."""
    for workspace in Workspace.objects.all():
        _stock(workspace)


def _stock(workspace: Workspace) -> None:
    import_string(settings.CADAU_WORKSPACE_STOCKER)(actor=Actor.system(workspace))


def _free_slug(name: str) -> str:
    from anyascii import anyascii

    stem = slugify(anyascii(name))[:48].strip("-") or "workspace"
    slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(slug for slug in slugs if not Workspace.objects.filter(slug=slug).exists())
