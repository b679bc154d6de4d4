from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, Protocol

from django.db import models

from audit.events import Action
from audit.models import Event

current_request_id: ContextVar[str] = ContextVar("request_id", default="")


class Doer(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def door(self) -> str: ...
    @property
    def user_id(self) -> int | None: ...
    @property
    def workspace_id(self) -> int | None: ...


def record(actor: Doer, action: Action, target: models.Model, **detail: Any) -> Event:
    """Call it in the change's own transaction. `detail` takes ids, versions and names, never secrets or messages."""
    kind = target._meta.model_name or ""
    skill_id = target.pk if kind == "skill" else getattr(target, "skill_id", None) or detail.get("skill_id")
    return Event.objects.create(
        workspace_id=actor.workspace_id,
        actor_id=actor.user_id,
        actor=actor.name,
        door=actor.door,
        action=action,
        target_type=kind,
        target_id=target.pk,
        target=str(target),
        skill_id=skill_id,
        detail=detail,
        request_id=current_request_id.get(),
    )


def mask_names(workspace_id: int, target_types: tuple[str, ...], containing: str, mask: Callable[[str], str]) -> int:
    """For a purge alone: an event's copy of a name may hold a leaked value. Returns how many events held one.

    Who did what, when and to which id never changes.
    """
    events = Event._base_manager.filter(workspace_id=workspace_id, target_type__in=target_types)
    names = set(events.filter(target__icontains=containing).values_list("target", flat=True))
    return sum(events.filter(target=name).update(target=mask(name)) for name in names if mask(name) != name)
