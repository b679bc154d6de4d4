"""Replies on their own threads, as in a running server."""

import threading
from datetime import timedelta

import pytest

from conversations.actions import steps
from conversations.actions.steps import end_round
from conversations.agent import live
from conversations.models.conversation import Message
from conversations.models.round import Round, Status
from conversations.pages import rounds
from conversations.tasks.rounds import end_abandoned_rounds
from tests.live import wait_for
from tests.model_server import Answer

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def finish(talk, model, monkeypatch):
    """The model has written its words, and ends its reply when this is set."""
    monkeypatch.setattr(live, "TICK_SECONDS", 0.02)
    hold = threading.Event()
    model.queue(Answer("<think>Private</think>**So** far", hold=hold))
    talk.post(content="Hello")
    wait_for(lambda: talk.round.draft == "**So** far")
    yield hold
    hold.set()
    wait_for(settled)


def settled():
    return not any(thread.name.startswith(("round-", "scribe")) for thread in threading.enumerate())


def events(talk):
    address = talk.person.url("follow_round", talk.round.pk)
    return iter(talk.person.browser.get(address, {"revision": talk.round.revision}).streaming_content)


def test_a_page_that_comes_late_gets_the_draft_and_then_the_end(talk, finish):
    stream = events(talk)
    first = next(stream)
    assert b"<strong>So</strong> far" in first
    assert b"Private" not in first
    finish.set()
    assert b"event: changed" in list(stream)[-1]
    assert [message["content"] for message in talk.messages] == ["Hello", "**So** far"]


def test_past_the_stream_limit_a_page_gets_a_snapshot(talk, finish, monkeypatch):
    monkeypatch.setattr(rounds, "STREAMS", 0)
    (snapshot,) = events(talk)
    assert snapshot.startswith(b"retry: 1000\nevent: draft")


def test_a_stop_from_another_process_keeps_the_words_once(talk, finish):
    stream = events(talk)
    next(stream)
    end_round(round=talk.round, status=Status.STOPPED)
    assert b"event: changed" in list(stream)[-1]
    finish.set()
    wait_for(settled)
    assert (talk.round.status, len(talk.messages)) == ("stopped", 2)


def test_a_stopped_attempt_does_not_write_over_its_retry(talk, finish):
    talk.press("stop_round")
    talk.press("retry_round")
    wait_for(lambda: talk.round.status == "done")
    finish.set()
    wait_for(settled)
    assert [message["content"] for message in talk.messages] == ["Hello", "OK"]


def test_a_conversation_can_be_deleted_in_mid_reply(talk, finish, editor, caplog):
    assert editor.api.delete(talk.path).status_code == 204
    finish.set()
    wait_for(settled)
    assert (Round.objects.count(), Message.objects.count()) == (0, 0)
    assert "ERROR" not in caplog.text


def test_a_reply_that_this_process_is_writing_is_not_taken_for_abandoned(talk, finish, monkeypatch):
    monkeypatch.setattr(steps, "SILENCE", timedelta(0))
    end_abandoned_rounds()
    assert talk.round.status == "running"
