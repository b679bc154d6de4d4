from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from cadau.api.auth import bearer
from cadau.api.parsers import read_json
from cadau.errors import NotFound, Unavailable
from cadau.llm import Endpoint
from cadau.workspaces.access import Actor, Door
from cadau.workspaces.actions.spending import admit, meter
from cadau.workspaces.endpoints import chat_endpoint
from conversations.gateway.chat import Chat
from conversations.gateway.deposits import answer_if_deposit
from conversations.gateway.rounds import add_skills

GatewayView = Callable[..., HttpResponseBase]


def gateway(view: GatewayView) -> GatewayView:
    """Turn `view(request, actor, ...)` into a view behind a token."""

    @csrf_exempt
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: str) -> HttpResponseBase:
        return view(request, bearer(request, Door.GATEWAY), **arguments)

    return guarded


@require_POST
@gateway
def completions(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    from conversations.gateway.upstream import forward

    chat = Chat(read_json(request.body))
    if deposited := answer_if_deposit(request, actor, chat):
        return deposited
    endpoint = _endpoint()
    admit(actor)
    body, skills = add_skills(actor, chat)
    response = forward(endpoint, body, partial(meter, actor.workspace))
    response["X-Cadau-Skills"] = ",".join(skill.slug for skill in skills)
    return response


@require_safe
@gateway
def models(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    return JsonResponse({"object": "list", "data": [_model()]})


@require_safe
@gateway
def model(request: HttpRequest, actor: Actor, name: str) -> HttpResponseBase:
    """Any name stands for the operator's model, as it does in a completion."""
    return JsonResponse(_model())


@gateway
def elsewhere(request: HttpRequest, actor: Actor, rest: str = "") -> HttpResponseBase:
    raise NotFound(_("The gateway serves /v1/chat/completions and /v1/models only."))


def _model() -> dict[str, Any]:
    return {"id": _endpoint().model, "object": "model", "created": 0, "owned_by": "cadau"}


def _endpoint() -> Endpoint:
    endpoint = chat_endpoint()
    if endpoint is None:
        raise Unavailable(_("No model is set up, so there is nothing to forward to. An operator can set one."))
    return endpoint


site_urlpatterns = [
    path("v1/chat/completions", completions, name="gateway"),
    path("v1/models", models),
    path("v1/models/<path:name>", model),
    path("v1/<path:rest>", elsewhere),
    # A base URL without its /v1.
    path("chat/completions", elsewhere),
]
