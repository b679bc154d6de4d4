from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, Protocol

from django.db import models

from audit.events import Action
from audit.models import Event

current_request_id: ContextVar[str] = ContextVar("request_id", default="")
_NAMED_FREELY = ("skill", "proposal", "token", "secret")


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


def mask_names(workspace_id: int, containing: str, mask: Callable[[str], str]) -> int:
    """For a purge alone: an event's copy of a name may hold a leaked value. Returns how many events held one.

    Who did what, when and to which id never changes, and nor does the name of a person or a host.
    """
    events = Event._base_manager.filter(workspace_id=workspace_id)
    named, masked = events.filter(target_type__in=_NAMED_FREELY), 0
    for name in set(named.filter(target__icontains=containing).values_list("target", flat=True)):
        if mask(name) != name:
            masked += named.filter(target=name).update(target=mask(name))
    for event in events.filter(action__in=(Action.SECRET_GRANTED, Action.SECRET_REVOKED)).order_by():
        if (grantee := mask(event.detail["grantee"])) != event.detail["grantee"]:
            masked += events.filter(pk=event.pk).update(detail=event.detail | {"grantee": grantee})
    return masked
