"""Which model servers are configured. The environment wins over the operator's page."""

import json

from django.core.cache import caches
from django.utils.translation import gettext as _

from cadau import keys
from cadau.environment import text
from cadau.errors import Unavailable
from cadau.llm import Endpoint
from cadau.workspaces.models.installation import Installation

# Every recall asks, so each process keeps the answer for a moment.
_KEEP_SECONDS = 2

Endpoints = tuple[Endpoint | None, Endpoint | None]


def chat_endpoint() -> Endpoint | None:
    return _endpoints()[0]


def embedding_endpoint() -> Endpoint | None:
    return _endpoints()[1]


def forget_endpoints() -> None:
    caches["local"].delete("endpoints")


def _endpoints() -> Endpoints:
    return caches["local"].get_or_set("endpoints", _stored, _KEEP_SECONDS) or (None, None)


def _stored() -> Endpoints:
    return endpoints_of(Installation.objects.first() or Installation())


def endpoints_of(row: Installation) -> Endpoints:
    """The chat and embedding endpoints that this row would give, saved or not."""
    chat = from_environment("CADAU_MODEL") or Endpoint(
        row.model, row.model_url, _unseal(row.sealed_model_key), row.model_extra_body
    )
    embedding = from_environment("CADAU_EMBEDDING") or Endpoint(
        row.embedding_model, row.embedding_url, _unseal(row.sealed_embedding_key)
    )
    if not embedding.url:
        # The model's key goes only to the model's own server.
        embedding = Endpoint(embedding.model, chat.url, embedding.key or chat.key, embedding.extra_body)
    return (chat if chat.model and chat.url else None), (embedding if embedding.model and embedding.url else None)


def from_environment(prefix: str) -> Endpoint | None:
    """`prefix` is CADAU_MODEL or CADAU_EMBEDDING."""
    model = text(prefix.removesuffix("_MODEL") + "_MODEL")
    url, key, extra = (text(f"{prefix}_{name}") for name in ("URL", "KEY", "EXTRA_BODY"))
    try:
        extra_body = json.loads(extra or "{}")
    except ValueError:
        extra_body = None
    if not isinstance(extra_body, dict):
        raise Unavailable(_("%(name)s must be a JSON object.") % {"name": f"{prefix}_EXTRA_BODY"})
    return Endpoint(model, url, key, extra_body) if model or url else None


def _unseal(sealed: str) -> str:
    return keys.decrypt(sealed) if sealed else ""
