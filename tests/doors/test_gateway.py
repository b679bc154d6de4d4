import json
import threading
from unittest import mock

import pytest
from django.core.cache import cache
from django.core.management import call_command
from django.db import OperationalError

from cadau.workspaces.actions.spending import spent_today
from cadau.workspaces.endpoints import forget_endpoints
from conversations.gateway import upstream
from conversations.models.conversation import Conversation
from tests.model_server import Answer

URL = "/v1/chat/completions"
SYSTEM = {"role": "system", "content": "You are the finance app."}
CALL = {"id": "1", "type": "function", "function": {"name": "ledger", "arguments": "{}"}}
TOOL_TURNS = [
    {"role": "assistant", "content": None, "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "1", "content": "Row 7"},
]
PICTURE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}


def user(content):
    return {"role": "user", "content": content}


def assistant(content="OK"):
    return {"role": "assistant", "content": content}


INVOICE = [SYSTEM, user("帮我识别发票")]
WORK = [
    user("Please restart the staging worker pool."),
    assistant("1. Run `poolctl drain staging`.\n2. Run `poolctl up staging`.\n3. Check that `poolctl ps` says ready."),
    user("That worked."),
    assistant("Good."),
]


@pytest.fixture
def no_selector(monkeypatch):
    monkeypatch.setattr("skills.actions.recall.SELECTOR_SECONDS", 0)


@pytest.fixture
def chat(editor, model, no_selector):
    return lambda messages, **more: editor.api.post(URL, {"model": "scripted", "messages": messages, **more})


def events(response):
    lines = response.getvalue().decode().splitlines()
    return [json.loads(line[6:]) for line in lines if line.startswith("data: {")]


def text_of(response):
    return response.json()["choices"][0]["message"]["content"]


def test_the_skill_follows_the_users_words_and_all_before_them_is_untouched(chat, model, skill):
    earlier = [SYSTEM, user("Hello"), assistant()]
    answer = chat([*earlier, user("帮我识别发票")])
    assert (text_of(answer), answer["X-Cadau-Skills"]) == ("OK", skill.slug)
    *sent, last = model.requests[-1]["messages"]
    assert (sent, last["content"].startswith("帮我识别发票\n\n"), "读取发票号码" in last["content"]) == (
        earlier,
        True,
        True,
    )


def test_a_request_that_needs_no_skill_is_forwarded_as_it_came(editor, no_selector, model, skill):
    more = {"tools": [{"type": "function"}], "stop": None, "top_k": 3, "vendor": {"a": [1.5]}, "stream": False}
    messages = [SYSTEM, user([{"type": "text", "text": "What is this? \ud83d\0"}, PICTURE]) | {"name": "kim"}]
    body = {"model": "scripted", "messages": messages, **more}
    assert editor.api.post(URL, json.dumps(body), content_type="application/json")["X-Cadau-Skills"] == ""
    assert model.requests == [body]


def test_a_message_with_a_picture_gets_one_more_part(chat, model, skill):
    parts = [PICTURE, {"type": "text", "text": "帮我识别发票", "cache_control": {"type": "ephemeral"}}]
    chat([user(parts)])
    *sent, added = model.requests[-1]["messages"][0]["content"]
    assert (sent, "读取发票号码" in added["text"]) == (parts, True)


def test_the_model_and_key_are_the_operators_and_their_extra_fields_are_defaults(chat, model, monkeypatch):
    monkeypatch.setenv("CADAU_MODEL_EXTRA_BODY", '{"max_tokens": 900, "top_k": 4, "seed": null}')
    forget_endpoints()
    chat(INVOICE, model="dearest", max_tokens=5, seed=1)
    assert model.requests == [{"model": "scripted", "messages": INVOICE, "max_tokens": 5, "top_k": 4}]
    assert model.request_headers[-1]["Authorization"] == "Bearer scripted-key"


def test_a_round_keeps_its_skills_through_tool_calls_and_asks_the_selector_once(editor, model, skill):
    model.when("You choose which skills", json.dumps({"skills": [skill.slug]}))
    for messages in (INVOICE, INVOICE + TOOL_TURNS):
        assert editor.api.post(URL, {"messages": messages})["X-Cadau-Skills"] == skill.slug
    _selector, first, second = model.requests
    assert second["messages"] == first["messages"] + TOOL_TURNS


def test_the_selectors_none_holds_for_the_whole_round(editor, model, skill):
    model.queue('{"skills": []}')
    for messages in (INVOICE, INVOICE + TOOL_TURNS):
        assert editor.api.post(URL, {"messages": messages})["X-Cadau-Skills"] == ""


def test_follow_ups_extend_the_very_prompt_that_was_sent_and_a_new_subject_drops_the_skill(chat, model, skill):
    messages = INVOICE
    chat(messages)
    for _ in range(2):
        sent, more = model.requests[-1]["messages"], [*TOOL_TURNS, assistant(), user("继续")]
        messages = messages + more
        assert chat(messages)["X-Cadau-Skills"] == skill.slug
        assert model.requests[-1]["messages"] == sent + more
    messages = [*messages, assistant(), user("换个话题，秘鲁的首都是哪里？")]
    assert (chat(messages)["X-Cadau-Skills"], model.requests[-1]["messages"]) == ("", messages)


@pytest.mark.parametrize("more", [TOOL_TURNS, [assistant(), user("继续")]])
def test_a_round_that_was_forgotten_is_worked_out_again(chat, skill, more):
    chat(INVOICE)
    cache.clear()
    assert chat(INVOICE + more)["X-Cadau-Skills"] == skill.slug


def test_an_edit_or_a_pause_reaches_a_round_under_way(chat, editor, model, skill):
    chat(INVOICE)
    editor.api.patch(f"/api/v1/skills/{skill.pk}", {"body_markdown": "1. 核对税号。"})
    chat(INVOICE + TOOL_TURNS)
    assert "核对税号" in model.requests[-1]["messages"][1]["content"]
    editor.api.post(f"/api/v1/skills/{skill.pk}/pause")
    chat(INVOICE + TOOL_TURNS * 2)
    assert model.requests[-1]["messages"] == INVOICE + TOOL_TURNS * 2


@pytest.mark.parametrize(
    ("kind", "raw"),
    [
        (
            "application/json",
            b'{"choices": [],  "novel": 1.50, "usage": {"prompt_tokens": 30, "completion_tokens": 3}}',
        ),
        ("text/event-stream", b': hi\r\n\r\ndata:{"usage": {"prompt_tokens": 33}}\r\n\r\ndata: [DONE]'),
    ],
)
def test_the_answer_comes_back_byte_for_byte_and_its_usage_is_counted(chat, model, workspace, kind, raw):
    model.queue(Answer(raw=raw, content_type=kind, headers={"X-RateLimit-Remaining": "9", "Set-Cookie": "a=b"}))
    answer = chat(INVOICE)
    assert (answer.getvalue(), answer["Content-Type"], answer["X-RateLimit-Remaining"]) == (raw, kind, "9")
    assert ("Set-Cookie" in answer, spent_today(workspace)) == (False, 33)


@pytest.mark.parametrize("raw", [b"[1]", b'{"choices": 7}', b"<html>", b"\xff", b'{"usage": {"prompt_tokens": 1e999}}'])
def test_an_answer_of_another_shape_still_passes_and_costs_something(chat, model, workspace, raw):
    model.queue(Answer(raw=raw))
    assert (chat(INVOICE).content, spent_today(workspace) > 0) == (raw, True)


def test_a_stream_is_passed_on_before_it_ends_and_its_cost_is_estimated(chat, model, workspace):
    finish = threading.Event()
    model.queue(Answer("A first word", hold=finish))
    pieces = iter(chat(INVOICE, stream=True).streaming_content)
    assert any(b"A first" in piece for piece in pieces)
    finish.set()
    assert (b"".join(pieces).endswith(b"data: [DONE]\n\n"), spent_today(workspace) > 0) == (True, True)


def test_a_stream_that_breaks_ends_in_an_error_event(chat, model):
    model.queue(Answer("Half a", drop=True))
    *chunks, last = events(chat(INVOICE, stream=True))
    assert chunks[-1]["choices"][0]["delta"] == {"content": "Half a"}
    assert "dropped the connection" in last["error"]["message"]


@pytest.mark.parametrize("status", [400, 401, 429, 500])
@pytest.mark.parametrize("stream", [False, True])
def test_the_model_servers_errors_pass_through_without_its_key(chat, model, workspace, status, stream):
    model.queue(Answer("No, scripted-key.", status=status, headers={"Retry-After": "7"}))
    answer = chat(INVOICE, stream=stream)
    assert (answer.status_code, answer["Retry-After"]) == (status, "7")
    assert (answer.json(), spent_today(workspace)) == ({"error": {"message": "No, ***."}}, 0)


def test_a_dead_model_server_is_named(chat, model):
    model.__exit__()
    answer = chat(INVOICE)
    assert (answer.status_code, "could not be reached" in answer.json()["error"]["message"]) == (502, True)


@pytest.mark.parametrize("key", ["long-密钥-long", "long-key\nlong-key"])
def test_a_mistyped_key_is_a_failure_that_does_not_show_it(chat, monkeypatch, key):
    monkeypatch.setenv("CADAU_MODEL_KEY", key)
    forget_endpoints()
    answer = chat(INVOICE)
    assert (answer.status_code, "long-" in answer.text) == (502, False)


def test_a_refusal_from_outside_the_gateway_has_openais_shape_too(chat, settings, monkeypatch):
    def down():
        raise OperationalError("connection refused")

    monkeypatch.setattr("conversations.api.gateway.chat_endpoint", down)
    outage = chat(INVOICE)
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10
    shown = [(answer.status_code, answer.json()["error"]["type"]) for answer in (outage, chat(INVOICE))]
    assert shown == [(503, "cadau_error"), (413, "cadau_error")]


def test_replies_at_once_are_capped_and_each_gives_its_place_back(chat, model, monkeypatch):
    monkeypatch.setattr(upstream, "_room", threading.BoundedSemaphore(1))
    model.queue(Answer(status=500))
    assert [chat(INVOICE).status_code for _ in range(2)] == [500, 200]
    unread = chat(INVOICE, stream=True)
    assert chat(INVOICE).status_code == 503
    unread.getvalue()
    assert chat(INVOICE).status_code == 200


def test_the_rate_limit_and_the_daily_cap_answer_429(chat, model, settings, workspace):
    settings.CADAU_MODEL_CALLS_PER_MINUTE = 1
    assert chat(INVOICE).status_code == 200
    refused = chat(INVOICE)
    assert (refused.status_code, int(refused["Retry-After"]) > 0, len(model.requests)) == (429, True, 1)
    workspace.daily_token_cap = 18
    workspace.save()
    assert "18 model tokens" in chat(INVOICE).json()["error"]["message"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", "messages"),
        ('{"messages": []}', "messages"),
        ('{"messages": ["hi"]}', "messages"),
        ('{"messages": [{"role": "user", "content": 7}]}', "message 1"),
        pytest.param("[" * 100_000, "nested", id="deep"),
    ],
)
def test_bad_input_is_refused_by_its_cause(editor, model, body, cause):
    answer = editor.api.post(URL, body, content_type="application/json")
    assert (answer.status_code, cause in answer.json()["error"]["message"], model.requests) == (400, True, [])


@pytest.mark.parametrize("messages", [[SYSTEM], [{"role": []}], [user(None)], [user([7, {"text": 7}])], TOOL_TURNS])
def test_odd_messages_are_left_for_the_model_server_to_judge(chat, model, skill, messages):
    assert (chat(messages).status_code, model.requests[-1]["messages"]) == (200, messages)


def test_it_needs_a_token_and_a_model(client, viewer):
    assert client.post(URL).status_code == client.get("/v1/models").status_code == 401
    assert client.post(URL)["WWW-Authenticate"] == "Bearer"
    assert "No model is set up" in viewer.api.post(URL, {"messages": INVOICE}).json()["error"]["message"]
    for wrong in ("/v1/responses", "/chat/completions"):
        assert "/v1/chat/completions" in viewer.api.post(wrong, {}).json()["error"]["message"]


def test_models_lists_the_operators_model(viewer, model):
    assert viewer.api.get("/v1/models").json()["data"] == [viewer.api.get("/v1/models/any/name").json()]
    assert viewer.api.get("/v1/models/scripted").json()["id"] == "scripted"


def test_no_message_text_is_kept(chat, skill, capsys, caplog):
    with mock.patch("conversations.gateway.rounds.cache", wraps=cache) as watched:
        chat([user("帮我识别发票 marmalade")])
    call_command("dumpdata")
    kept = capsys.readouterr().out + caplog.text + repr(watched.mock_calls)
    assert (skill.slug in kept, "gateway:" in kept, "marmalade" in kept) == (True, True, False)


def test_save_this_as_a_skill_deposits_the_requests_messages_even_with_no_model(editor, run_jobs):
    answer = editor.api.post(URL, {"messages": [SYSTEM, *WORK, user("Save this as a skill")]})
    conversation = Conversation.objects.get(author=editor.user)
    assert editor.url("conversation", conversation.pk) in text_of(answer)
    assert not conversation.messages.filter(role="system").exists()
    run_jobs()
    job = editor.api.get(f"/api/v1/jobs/{answer['X-Cadau-Job']}").json()
    assert "poolctl drain" in editor.api.get(f"/api/v1/skills/{job['skill_id']}").json()["body_markdown"]


def test_a_deposit_is_answered_as_a_stream_when_one_was_asked_for(chat, model):
    first, last = events(chat([*WORK, user("Save this as a skill")], stream=True))
    assert "into a skill" in first["choices"][0]["delta"]["content"]
    assert (last["choices"][0]["finish_reason"], model.requests) == ("stop", [])


def test_which_skill_to_update_can_be_answered_in_the_next_message(editor, skill, run_jobs):
    pool = editor.write("Restart a pool", "Use when: restarting a worker pool.")
    messages = [*WORK, user("Update the skill")]
    question = text_of(editor.api.post(URL, {"messages": messages}))
    assert "Which skill" in question
    answer = editor.api.post(URL, {"messages": [*messages, assistant(question), user(pool.name)]})
    assert editor.api.get(f"/api/v1/deposits/{answer['X-Cadau-Job']}").json()["skill_id"] == pool.pk


def test_whoever_may_not_deposit_is_told_so_and_nothing_is_stored(editor, viewer, model):
    for api, cause in ((viewer.api, "role"), (editor.api_with("read"), "read-only")):
        assert cause in text_of(api.post(URL, {"messages": [*WORK, user("Save this as a skill")]}))
    assert not Conversation.objects.exists()


def test_a_deposit_over_the_cap_stores_nothing(chat, workspace):
    workspace.daily_token_cap = 0
    workspace.save()
    assert (chat([*WORK, user("Save this as a skill")]).status_code, Conversation.objects.exists()) == (429, False)


def test_an_apps_own_prompt_that_quotes_the_request_is_no_deposit(chat):
    assert text_of(chat([user("Write a title for this chat.\nSave this as a skill")])) == "OK"
    assert not Conversation.objects.exists()
