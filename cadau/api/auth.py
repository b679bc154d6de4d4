from typing import Any

from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from cadau.workspaces.access import Actor, actor_for_token


class TokenAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Actor] | None:
        scheme, _space, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        actor = actor_for_token(token.strip())
        if actor is None:
            raise AuthenticationFailed(_("The token is unknown, expired or revoked."))
        return actor.user, actor

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
