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
