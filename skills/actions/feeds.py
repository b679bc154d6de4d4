"""Feed tokens. Clients write a feed's address to lock files, so it opens nothing else and always expires."""

from cadau.workspaces.access import Actor
from cadau.workspaces.actions.tokens import create_token
from cadau.workspaces.models.token import Scope, Token

DEFAULT_DAYS = 90
MAX_DAYS = 365


def create_feed(*, actor: Actor, name: str, days: int = DEFAULT_DAYS) -> tuple[Token, str]:
    return create_token(actor=actor, name=name, scope=Scope.FEED, days=days)
