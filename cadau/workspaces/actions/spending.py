"""Every call to the model is counted against its workspace, which an operator can cap by the day."""

import math
from datetime import UTC, datetime, time, timedelta
from functools import partial
from typing import Any

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from cadau.database import release_connection
from cadau.errors import ModelFailed, Throttled
from cadau.llm import Model, Usage, complete
from cadau.workspaces.access import Actor
from cadau.workspaces.actions.rates import count_model_call
from cadau.workspaces.endpoints import chat_endpoint
from cadau.workspaces.models.spending import Spending
from cadau.workspaces.models.workspace import Workspace


def admit(actor: Actor) -> None:
    """Refuse a request that would spend the model's tokens over the person's rate or the workspace's cap.

    Call it once a request, after the checks of role and input and before anything is stored.
    """
    if chat_endpoint() is None:
        return
    if is_capped(actor.workspace):
        now = timezone.now()
        midnight = datetime.combine(now.date() + timedelta(days=1), time.min, UTC)
        raise Throttled(_cap_reached(actor.workspace), retry_after=math.ceil((midnight - now).total_seconds()))
    count_model_call(actor)


def is_capped(workspace: Workspace) -> bool:
    return workspace.daily_token_cap is not None and spent_today(workspace) >= workspace.daily_token_cap


def require_under_cap(workspace: Workspace) -> None:
    """For work that is already under way, to which a reached cap is one more way for the model to be unavailable."""
    if is_capped(workspace):
        raise ModelFailed(_cap_reached(workspace))


def spent_today(workspace: Workspace) -> int:
    today = Spending.objects.filter(workspace=workspace, day=timezone.now().date())
    return today.values_list("tokens", flat=True).first() or 0


def meter(workspace: Workspace, usage: Usage) -> None:
    """Pass `partial(meter, workspace)` to the model client as `on_usage`."""
    day = timezone.now().date()
    today, more = Spending.objects.filter(workspace=workspace, day=day), F("tokens") + usage.total_tokens
    if not today.update(tokens=more):
        Spending.objects.get_or_create(workspace=workspace, day=day)
        today.update(tokens=more)


def model_for(workspace: Workspace, *, seconds: float) -> Model | None:
    """The model as the callable that the core takes, or None when there is none to use."""
    endpoint = chat_endpoint()
    if endpoint is None:
        return None

    def model(messages: list[dict[str, Any]]) -> str:
        require_under_cap(workspace)
        release_connection()
        return complete(endpoint, messages, seconds=seconds, on_usage=partial(meter, workspace))

    return model


def _cap_reached(workspace: Workspace) -> str:
    message = _("This workspace has used its %(cap)s model tokens for today. The count starts again at 00:00 UTC.")
    return message % {"cap": f"{workspace.daily_token_cap:,}"}
