import json
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from cadau.errors import ModelFailed
from cadau.llm import Delta, Usage, chat, complete, embed, stream
from tests.model_server import Answer, ModelServer, word_vector

HELLO = [{"role": "user", "content": "Hello"}]


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


def events(*chunks):
    body = "".join(f"data: {json.dumps({'choices': [chunk]})}\n\n" for chunk in chunks)
    return Answer(raw=body.encode(), content_type="text/event-stream; charset=utf-8")


def test_a_reply_arrives_in_pieces_and_then_whole(server):
    server.queue(Answer("发票已入账。Done.", chunk=3))
    *deltas, reply = stream(server.endpoint, HELLO)
    assert deltas[0] == Delta("发票已")
    assert (reply.text, reply.usage) == ("发票已入账。Done.", Usage(11, 7))


@pytest.mark.parametrize("field", ["reasoning_content", "reasoning"])
def test_reasoning_is_kept_apart_from_the_text(server, field):
    server.queue(Answer("Yes", thinking="Let me see", thinking_field=field))
    reply = chat(server.endpoint, HELLO)
    assert (reply.text, reply.thinking) == ("Yes", "Let me see")


def test_tool_calls_are_put_together(server):
    server.queue(Answer(calls=[("first", {"path": "a/long/path.md"}), ("second", {})]))
    calls = chat(server.endpoint, HELLO).tool_calls
    assert [(call.name, call.arguments) for call in calls] == [
        ("first", '{"path": "a/long/path.md"}'),
        ("second", "{}"),
    ]


def test_calls_that_share_an_index_stay_apart(server):
    calls = [{"index": 0, "id": name, "function": {"name": name, "arguments": {"n": 1}}} for name in "ab"]
    server.queue(events({"delta": {"tool_calls": calls}, "finish_reason": "stop"}))
    assert [(c.name, c.arguments) for c in chat(server.endpoint, HELLO).tool_calls] == [
        ("a", '{"n": 1}'),
        ("b", '{"n": 1}'),
    ]


def test_a_server_that_does_not_stream_is_understood(server):
    whole = {"choices": [{"message": {"content": "Whole\0"}, "finish_reason": "stop"}]}
    server.queue(Answer(raw=json.dumps(whole).encode()))
    assert complete(server.endpoint, HELLO) == "Whole"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer("Half", finish_reason="length"), "cut off"),
        (Answer("Half", finish_reason="content_filter"), "content filter"),
        (Answer("Half", drop=True), "dropped the connection"),
        (events({"delta": {"content": "Half"}}), "dropped the connection"),
        (Answer(""), "empty reply"),
        (Answer("Bad key scripted-key", status=401), r"refused the key \(HTTP 401\)\. Bad key \*\*\*"),
        (Answer(status=404), "no such model or path"),
        (Answer(status=429), "rate limit"),
        (Answer("Out of memory", status=500), "HTTP 500.*Out of memory"),
        (Answer(raw=b"<html>Sign in</html>", content_type="text/html"), "not in the OpenAI format"),
        (Answer(raw=b"[1]"), "not in the OpenAI format"),
        (events({"delta": {"content": 5}}), "not in the OpenAI format"),
        (Answer(raw=b'{"error": {"message": "No credit"}}'), "No credit"),
        (Answer("x" * 200), "over 100 characters"),
    ],
)
def test_a_failure_names_its_cause(server, answer, cause):
    server.queue(answer)
    with pytest.raises(ModelFailed, match=cause):
        complete(server.endpoint, HELLO, max_characters=100)


@pytest.mark.parametrize(
    "answer", [Answer("a", delay=60), Answer("a" * 5000, chunk=1, pause=0.05), Answer("a", hold=threading.Event())]
)
def test_the_deadline_covers_the_whole_reply(server, answer):
    server.queue(answer)
    with pytest.raises(ModelFailed, match=r"within 0\.2 seconds"):
        complete(server.endpoint, HELLO, seconds=0.2)


def test_a_stopped_server_is_named_as_unreachable():
    with ModelServer() as server:
        pass
    with pytest.raises(ModelFailed, match="could not be reached"):
        complete(server.endpoint, HELLO)


def test_settings_are_taken_as_people_paste_them(server):
    assert complete(replace(server.endpoint, url=f" {server.url}/chat/completions/", key="pasted\n"), HELLO) == "OK"
    assert server.request_headers[0]["Authorization"] == "Bearer pasted"
    assert complete(replace(server.endpoint, key=""), HELLO) == "OK"
    with pytest.raises(ModelFailed, match="must start with http"):
        complete(replace(server.endpoint, url=""), HELLO)


def test_extra_body_adds_and_removes_fields(server):
    complete(replace(server.endpoint, extra_body={"max_tokens": 9, "stream_options": None}), HELLO)
    assert server.requests == [{"model": "scripted", "messages": HELLO, "stream": True, "max_tokens": 9}]


def test_an_unfinished_reply_is_still_metered(server):
    used = []
    server.queue(Answer("x" * 40, drop=True))
    with pytest.raises(ModelFailed):
        complete(server.endpoint, HELLO, on_usage=used.append)
    assert used == [Usage(2, 10)]


def test_embeddings_come_back_in_order_across_batches(server):
    texts = [f"text {number}" for number in range(25)]
    assert embed(server.endpoint, texts) == [word_vector(text) for text in texts]
    assert len(server.embedding_requests) == 3


@pytest.mark.parametrize("embedding", [lambda text: [1.0] * len(text), lambda text: [], lambda text: [float("nan")]])
def test_unusable_vectors_are_refused(server, embedding):
    server.embedding = embedding
    with pytest.raises(ModelFailed, match="embedding server"):
        embed(server.endpoint, ["a", "bb"])


def test_importing_the_client_loads_nothing_heavy():
    code = "import sys, cadau.llm; print(*{'openai', 'httpx2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
