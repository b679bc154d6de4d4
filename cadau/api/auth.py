from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from cadau.errors import Refused
from cadau.workspaces.access import Actor, Door, actor_for_token
from cadau.workspaces.actions.rates import count_request


class Unauthenticated(Refused):
    status = 401

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.headers["WWW-Authenticate"] = "Bearer"


def bearer(request: HttpRequest | Request, door: str) -> Actor:
    """Whoever holds the request's token."""
    scheme, _space, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    if scheme.lower() != "bearer":
        raise Unauthenticated(_("Send a token in the header “Authorization: Bearer TOKEN”."))
    actor = actor_for_token(token.strip(), door)
    if actor is None:
        raise Unauthenticated(_("The token is unknown, expired or revoked."))
    count_request(actor)
    return actor


class TokenAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Actor]:
        actor = bearer(request, Door.API)
        return actor.user, actor
