"""Which model servers are configured. The environment wins over the operator's page."""

import json
import os

from django.core.cache import caches

from cadau import keys
from cadau.llm import Endpoint
from cadau.workspaces.models.installation import Installation

# Every recall asks, so each process keeps the answer for a moment.
_KEEP_SECONDS = 2


def chat_endpoint() -> Endpoint | None:
    return _endpoints()[0]


def embedding_endpoint() -> Endpoint | None:
    return _endpoints()[1]


def forget_endpoints() -> None:
    caches["local"].delete("endpoints")


def _endpoints() -> tuple[Endpoint | None, Endpoint | None]:
    return caches["local"].get_or_set("endpoints", _read, _KEEP_SECONDS) or (None, None)


def _read() -> tuple[Endpoint | None, Endpoint | None]:
    row = Installation.objects.first() or Installation()
    chat = _from_environment("CADAU_MODEL") or Endpoint(
        row.model, row.model_url, _unseal(row.sealed_model_key), row.model_extra_body
    )
    embedding = _from_environment("CADAU_EMBEDDING") or Endpoint(
        row.embedding_model, row.embedding_url, _unseal(row.sealed_embedding_key)
    )
    if not embedding.url:
        # The model's key goes only to the model's own server.
        embedding = Endpoint(embedding.model, chat.url, embedding.key or chat.key, embedding.extra_body)
    return (chat if chat.model and chat.url else None), (embedding if embedding.model and embedding.url else None)


def _from_environment(prefix: str) -> Endpoint | None:
    model = os.environ.get(prefix.removesuffix("_MODEL") + "_MODEL", "")
    url, key, extra = (os.environ.get(f"{prefix}_{name}", "") for name in ("URL", "KEY", "EXTRA_BODY"))
    return Endpoint(model, url, key, json.loads(extra or "{}")) if model or url else None


def _unseal(sealed: str) -> str:
    return keys.decrypt(sealed) if sealed else ""
