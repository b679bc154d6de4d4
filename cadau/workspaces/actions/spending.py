"""Every call to the model is counted against its workspace."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.db.models import F
from django.utils import timezone

from cadau.llm import Usage, complete
from cadau.workspaces.endpoints import chat_endpoint
from cadau.workspaces.models.spending import Spending
from cadau.workspaces.models.workspace import Workspace

Model = Callable[[list[dict[str, Any]]], str]


def meter(workspace: Workspace, usage: Usage) -> None:
    """Pass `partial(meter, workspace)` to the model client as `on_usage`."""
    today, _made = Spending.objects.get_or_create(workspace=workspace, day=timezone.now().date())
    Spending.objects.filter(pk=today.pk).update(tokens=F("tokens") + usage.total_tokens)


def model_for(workspace: Workspace, *, seconds: float) -> Model | None:
    """The model as the callable that the core takes, or None when there is none to use."""
    endpoint = chat_endpoint()
    return partial(complete, endpoint, seconds=seconds, on_usage=partial(meter, workspace)) if endpoint else None
