import pytest

from cadau.workspaces.endpoints import forget_endpoints
from skills.actions.trigger_tests import add_tests
from tests.model_server import Answer, ModelServer
from tests.recall.helpers import REFUNDS, ask, names

TOPICS = [("退款", "refund"), ("发票", "invoice"), ("机票", "flight")]


def meaning(text):
    """Each topic is one direction, whatever the language."""
    topics = [float(any(word in text.lower() for word in words)) for words in TOPICS]
    return [*topics, 0.5]


@pytest.fixture
def server(monkeypatch):
    with ModelServer() as server:
        server.embedding = meaning
        monkeypatch.setenv("CADAU_EMBEDDING_MODEL", "topics")
        monkeypatch.setenv("CADAU_EMBEDDING_URL", server.url)
        forget_endpoints()
        yield server


@pytest.fixture
def refunds(server, editor, run_jobs):
    editor.write()
    written = editor.write(*REFUNDS)
    assert not server.embedding_requests
    run_jobs()
    return written


def test_a_chinese_message_finds_an_english_skill_with_one_request(server, viewer, refunds):
    server.embedding_requests.clear()
    answer = ask(viewer, "给客户退款", explain=True)
    assert [skill["id"] for skill in answer["skills"]] == [refunds.pk]
    assert answer["explanation"]["embeddings"] == {"used": True, "failure": ""}
    assert [request["input"] for request in server.embedding_requests] == [["给客户退款"]]
    assert names(viewer, "讲个笑话") == []


def test_words_answer_while_the_server_is_down(server, viewer, refunds):
    server.embedding = lambda text: Answer("Out of memory", status=400)
    answer = ask(viewer, "refund order 7", explain=True)
    assert [skill["id"] for skill in answer["skills"]] == [refunds.pk]
    assert "Out of memory" in answer["explanation"]["embeddings"]["failure"]


def test_an_edit_shows_at_once_and_its_old_vector_is_not_used(editor, refunds, run_jobs):
    change = {"name": "Travel", "description": 'Use when: "book a flight".', "body_markdown": "1. Book it."}
    editor.api.patch(f"/api/v1/skills/{refunds.pk}", change)
    assert (names(editor, "book a flight"), names(editor, "给客户退款")) == (["Travel"], [])
    run_jobs()
    assert names(editor, "订机票") == ["Travel"]


def test_trigger_tests_run_on_stored_vectors(server, editor, refunds, run_jobs):
    add_tests(actor=editor.actor, skill=refunds, tests=[("给客户退款", True)])
    run_jobs()
    server.embedding_requests.clear()
    assert [test["passed"] for test in editor.api.get("/api/v1/tests").json()["results"]] == [True]
    assert not server.embedding_requests
