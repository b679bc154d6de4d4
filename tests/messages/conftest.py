from contextlib import suppress

import pytest

from cadau.errors import Refused
from conversations.actions.agents import save_agent
from conversations.actions.permissions import allow_host, set_up_secret
from conversations.agent import turn
from conversations.models.agent import Tool
from tests.agent.web_server import WebServer
from tests.messages.helpers import TOKEN, Talk, script_selector


@pytest.fixture
def model(model):
    script_selector(model)
    return model


@pytest.fixture
def inline(monkeypatch):
    """Pages play a round before they answer, since no other thread can see a test's transaction."""

    def start(actor, round):
        with suppress(Refused):
            turn.play(actor, round)

    monkeypatch.setattr(turn, "start", start)


@pytest.fixture
def agent(editor):
    return save_agent(actor=editor.actor, name="Bookkeeper", tools=Tool.values)


@pytest.fixture
def talk(editor, agent, model):
    return Talk(editor, agent)


@pytest.fixture
def ledger(admin, monkeypatch):
    monkeypatch.setenv("CADAU_PRIVATE_NETWORKS", "127.0.0.1")
    with WebServer() as server:
        allow_host(actor=admin.actor, host=server.host)
        yield server


@pytest.fixture
def token(admin, ledger):
    """LEDGER_TOKEN, stored and granted to nobody."""
    set_up_secret(actor=admin.actor, name="LEDGER_TOKEN", value=TOKEN, hosts=[ledger.host], allow=False, grantee="")
