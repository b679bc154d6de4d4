import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from audit.models import Event
from conversations.actions import steps
from conversations.actions.permissions import allow_host
from conversations.agent import limits
from conversations.models.conversation import Attachment
from tests.messages.helpers import PNG, Talk, calling, chats, http
from tests.model_server import Answer


def test_a_read_runs_at_once_and_its_result_goes_back_to_the_model(talk, model, ledger):
    ledger.routes["/rows"] = lambda request: (200, {"name": "发票"})
    model.queue(http("GET", f"{ledger.url}/rows", json={}), "One row.")
    assert talk.say()["reply"] == "One row."
    assert chats(model)[1]["messages"][-1]["content"] == 'HTTP 200 OK\n\n{"name": "发票"}'
    assert f"GET {ledger.url}/rows" in talk.page


def test_a_change_waits_for_the_user_and_is_sent_once(talk, model, ledger):
    model.queue(http("POST", ledger.url, json={"amount": 120}), "Booked.")
    waiting = talk.say()
    assert (waiting["status"], ledger.heard) == ("waiting", [])
    assert "Send it?" in talk.page
    assert talk.answer(waiting).json()["reply"] == "Booked."
    assert talk.answer(waiting).status_code == 409
    assert [(heard.headers["Content-Type"], json.loads(heard.body)) for heard in ledger.heard] == [
        ("application/json", {"amount": 120})
    ]
    assert Event.objects.filter(action="request.confirmed").count() == 1


def test_each_change_of_one_turn_needs_its_own_confirmation(talk, model, ledger):
    model.queue(Answer(calls=[("http_request", {"method": "DELETE", "url": f"{ledger.url}/{n}"}) for n in (1, 2)]))
    second = talk.answer(talk.say()).json()
    assert second["status"] == "waiting"
    assert talk.answer(second, confirmed=False).json()["status"] == "done"
    assert [heard.path for heard in ledger.heard] == ["/1"]
    assert "declined" in talk.results[1]


def test_typing_instead_of_confirming_declines(talk, model, ledger):
    model.queue(http("POST", ledger.url))
    waiting = talk.say()
    talk.say("No, wait")
    assert (talk.answer(waiting).status_code, ledger.heard) == (409, [])
    assert "declined" in talk.results[0]


def test_an_admin_can_waive_confirmation_for_a_host(talk, model, ledger, admin):
    allow_host(actor=admin.actor, host=ledger.host, confirm_changes=False)
    model.queue(http("POST", ledger.url))
    assert (talk.say()["status"], len(ledger.heard)) == ("done", 1)


def test_a_host_that_was_removed_meanwhile_is_not_called(talk, model, ledger, admin):
    model.queue(http("POST", ledger.url))
    waiting = talk.say()
    row = allow_host(actor=admin.actor, host=ledger.host)
    admin.browser.post(admin.url("hosts"), {"remove": row.pk})
    talk.answer(waiting)
    assert ("not an allowed host" in talk.results[0], ledger.heard) == (True, [])


def test_a_retry_does_not_repeat_a_change(talk, model, ledger, inline):
    model.queue(http("POST", ledger.url), Answer(status=500), "Booked.")
    assert talk.answer(talk.say()).status_code == 502
    talk.press("retry_round")
    assert [message["role"] for message in talk.messages] == ["user", "assistant", "tool", "assistant"]
    assert len(ledger.heard) == 1


def test_a_tool_needs_the_agent_or_a_recalled_skill(editor, model, ledger):
    editor.write(permissions={"tools": ["http_request"]})
    for message, sent in (("你好", 0), ("帮我识别发票", 1)):
        model.queue(http("GET", ledger.url), "Done")
        Talk(editor).say(message)
        assert (len(ledger.heard), len(chats(model)[-1].get("tools", []))) == (sent, sent)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (("shell", {}), "no tool called shell"),
        (("http_request", "{broken"), "not a JSON object"),
        (("http_request", {"url": 5}), "url must be a JSON string"),
        (("http_request", {"url": "file:///x"}), "not an http or https address"),
        (("http_request", {"url": "https://a.example", "method": "TRACE"}), "method must be"),
        (("http_request", {"files": {"scan": "a.png"}}), "no file called a.png"),
        (("read_skill_file", {"skill": "other"}), "not one of the skills recalled"),
    ],
)
def test_a_bad_call_is_answered_with_its_cause(talk, model, call, cause):
    model.queue(Answer(calls=[call]))
    assert talk.say()["status"] == "done"
    assert cause in talk.results[0]
    assert cause in talk.page


def test_the_loop_is_bounded(talk, model, monkeypatch):
    monkeypatch.setattr(limits, "MODEL_TURNS", 3)
    model.default = calling("shell")
    assert "used its 3 turns" in talk.send("Go").json()["detail"]
    assert len(chats(model)) == 3


def test_reasoning_goes_back_with_a_calls_result_but_is_not_stored(talk, model):
    model.queue(Answer(calls=[("shell", {})], thinking="Private"))
    talk.say()
    assert chats(model)[1]["messages"][2]["reasoning_content"] == "Private"
    assert "Private" not in json.dumps(talk.messages)


def test_an_attachment_can_be_uploaded_and_a_long_answer_becomes_a_download(talk, model, ledger, admin, inline):
    allow_host(actor=admin.actor, host=ledger.host, confirm_changes=False)
    ledger.routes["/"] = lambda request: (200, b"row\n" * 20_000, {"Content-Type": "text/csv"})
    model.queue(http("POST", ledger.url, files={"scan": "a.png"}))
    talk.post(files=[SimpleUploadedFile("a.png", PNG)])
    assert PNG in ledger.heard[0].body
    assert len(talk.results[0]) < 21_000
    assert Attachment.objects.get(name="response.csv").size == 80_000


def test_a_message_whose_reply_changed_something_cannot_be_reworded(talk, model, ledger, editor):
    model.queue(http("POST", ledger.url, json={"amount": 1}))
    reply = talk.answer(talk.say("Book it")).json()
    assert editor.api.post(f"/api/v1/replies/{reply['id']}/retry", {"content": "Do not"}).status_code == 409
    assert (talk.messages[0]["content"], "Send again" in talk.page) == ("Book it", False)


def test_a_request_that_waits_shows_all_that_it_would_send_and_can_be_stopped(talk, model, ledger, editor):
    model.queue(http("POST", f"{ledger.url}/?to=query", headers={"X-A": "in-header"}, form={"b": "in-form"}))
    reply = talk.say()
    assert all(text in talk.page for text in ("to=query", "X-A: in-header", "in-form"))
    assert editor.api.post(f"/api/v1/replies/{reply['id']}/stop").json()["status"] == "stopped"
    assert (talk.answer(reply).status_code, ledger.heard) == (409, [])


def test_a_member_who_is_removed_in_mid_reply_makes_no_further_call(talk, model, ledger, editor, monkeypatch):
    save_reply = steps.save_reply

    def save_and_leave(**given):
        save_reply(**given)
        editor.user.memberships.all().delete()

    monkeypatch.setattr(steps, "save_reply", save_and_leave)
    model.queue(http("GET", ledger.url))
    assert (talk.send("Go").status_code, ledger.heard) == (403, [])
