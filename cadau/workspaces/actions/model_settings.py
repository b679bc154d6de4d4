"""The model servers that an operator sets on the Model page. Their keys go in, and never come out."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.db import transaction
from django.utils.translation import gettext as _

from audit.events import Action
from audit.record import record
from cadau import keys
from cadau.errors import Invalid, ModelFailed
from cadau.llm import Endpoint, complete, embed
from cadau.validation import validate
from cadau.workspaces.endpoints import endpoints_of, forget_endpoints
from cadau.workspaces.models.installation import Installation
from cadau.workspaces.operators import SiteActor

TEST_SECONDS = 60


@dataclass(frozen=True)
class Trial:
    label: str
    worked: bool
    detail: str
    seconds: float


@transaction.atomic
def save_model_settings(*, actor: SiteActor, **wanted: Any) -> None:
    actor.require_operator()
    row = Installation.locked()
    if changed := _apply(row, wanted):
        validate(row).save()
        record(actor, Action.SETTINGS_CHANGED, row, fields=changed)
        transaction.on_commit(forget_endpoints)


def try_model_settings(*, actor: SiteActor, **wanted: Any) -> list[Trial]:
    """Ask each server something small, with settings that need not be saved."""
    actor.require_operator()
    row = Installation.load()
    _apply(row, wanted)
    chat, embedding = endpoints_of(row)
    trials = [(_("Chat"), _greet, chat), (_("Embeddings"), _embed_a_word, embedding)]
    return [_timed(label, ask, endpoint) for label, ask, endpoint in trials if endpoint]


def _apply(row: Installation, wanted: dict[str, Any]) -> list[str]:
    """Set the row's fields and name those that changed. A key of None keeps the stored one, and "" removes it."""
    before, old_servers = dict(vars(row)), _servers(row)
    vars(row).update({name: value for name, value in wanted.items() if not name.endswith("_key")})
    for name, server in _servers(row).items():
        key = wanted.get(name)
        if key is not None or not server:
            setattr(row, f"sealed_{name}", keys.encrypt(key) if key else "")
        elif getattr(row, f"sealed_{name}") and server != old_servers[name]:
            # Otherwise a key could be read by pointing Cadau at a server of one's own.
            raise Invalid(_("The server has changed, so enter its key again, or remove the stored one."), field=name)
    return [name.removeprefix("sealed_") for name, value in before.items() if vars(row)[name] != value]


def _servers(row: Installation) -> dict[str, str]:
    """The server that each stored key is sent to."""
    embedding = endpoints_of(row)[1]
    urls = {"model_key": row.model_url, "embedding_key": row.embedding_url or (embedding.url if embedding else "")}
    return {name: "".join(urlsplit(url)[:2]) for name, url in urls.items()}


def _timed(label: str, ask: Callable[[Endpoint], str], endpoint: Endpoint) -> Trial:
    started = time.monotonic()
    try:
        worked, detail = True, ask(endpoint)
    except ModelFailed as failure:
        worked, detail = False, str(failure)
    return Trial(label, worked, detail, time.monotonic() - started)


def _greet(endpoint: Endpoint) -> str:
    reply = complete(endpoint, [{"role": "user", "content": "Reply with one word: ready"}], seconds=TEST_SECONDS)
    return _("%(model)s answered “%(reply)s”.") % {"model": endpoint.model, "reply": reply.strip()[-80:]}


def _embed_a_word(endpoint: Endpoint) -> str:
    (vector,) = embed(endpoint, ["ready"], seconds=TEST_SECONDS)
    return _("%(model)s gave a vector of %(count)d numbers.") % {"model": endpoint.model, "count": len(vector)}
