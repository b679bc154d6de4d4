import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.messages.helpers import PNG, SELECTOR, Talk, chats
from tests.model_server import Answer

KEY = "sk-" + "Zq8vK2mW9xT4bN7cR1yH6dP3fJ5sL0gA"
CALL = {"id": "c1", "type": "function", "function": {"name": "look", "arguments": "{}"}}


def test_a_stored_conversation_comes_back_without_thinking_or_secrets(editor, model):
    messages = [
        {"role": "user", "content": f"Use {KEY}"},
        {"role": "assistant", "content": "<think>Hm</think>", "tool_calls": [CALL]},
        {"role": "tool", "tool_call_id": "c1", "content": "Seen"},
    ]
    stored = Talk(editor, messages=messages).messages
    assert stored[0]["content"].startswith("Use ${")
    assert stored[1:] == [{"role": "assistant", "content": None, "tool_calls": [CALL]}, messages[2]]
    assert not model.requests


@pytest.mark.parametrize("messages", ["Hello", [{"role": "nobody", "content": "x"}], [5], None])
def test_what_is_no_conversation_is_refused(editor, messages):
    response = editor.api.post("/api/v1/conversations", {"messages": messages})
    assert response.status_code == 400
    assert "essage" in response.json()["detail"]


def test_a_reply_follows_the_recalled_skill_and_names_it(talk, model, skill):
    model.queue("<think>Plan</think>已入账。")
    reply = talk.say("帮我识别发票")
    assert (reply["reply"], reply["intent"], reply["job"]) == ("已入账。", None, None)
    assert [(one["id"], one["version"]) for one in reply["skills"]] == [(skill.pk, 1)]
    assert "读取发票号码" in chats(model)[0]["messages"][0]["content"]
    assert [message["content"] for message in talk.messages] == ["帮我识别发票", "已入账。"]


def test_the_selectors_none_is_final(talk, model, skill):
    model.when(SELECTOR, '{"skills": []}')
    assert talk.say("帮我识别发票")["skills"] == []
    assert "读取发票号码" not in model.heard


def test_a_follow_up_keeps_the_last_rounds_skill(editor, skill):
    talk = Talk(editor)
    talk.say("帮我识别发票")
    assert [one["id"] for one in talk.say("继续")["skills"]] == [skill.pk]


def test_with_no_model_the_reply_says_so_and_still_names_the_skills(viewer, skill):
    talk = Talk(viewer)
    reply = talk.say("帮我识别发票")
    assert (reply["status"], len(reply["skills"])) == ("no_model", 1)
    assert "No model" in reply["reply"]
    assert skill.name in talk.page
    assert len(talk.messages) == 1


def test_asking_for_a_skill_starts_a_deposit_instead_of_a_reply(editor, run_jobs):
    done = [
        {"role": "user", "content": "Book the March invoice. Always use account 6602."},
        {"role": "assistant", "content": "1. Opened the ledger.\n2. Added the invoice under account 6602.\nBooked."},
    ]
    talk = Talk(editor, messages=done)
    reply = talk.say("Save this as a skill")
    assert reply["intent"] == "create"
    run_jobs()
    skill_id = editor.api.get(f"/api/v1/jobs/{reply['job']['id']}").json()["skill_id"]
    assert editor.url("skill", skill_id) in talk.page


def test_a_failing_model_is_named_and_nothing_is_lost(talk, model):
    model.queue(Answer("Half an ans", drop=True))
    response = talk.send("Hello")
    assert response.status_code == 502
    assert "dropped the connection" in response.json()["detail"]
    assert [message["content"] for message in talk.messages] == ["Hello", "Half an ans"]
    assert talk.say("Again")["reply"] == "OK"


@pytest.mark.parametrize(
    ("content", "status"), [("", 400), (" \n", 400), ("a\0", 400), ("x" * 200_001, 413)], ids=range(4)
)
def test_a_bad_message_is_refused_and_not_stored(talk, content, status):
    assert talk.send(content).status_code == status
    assert talk.messages == []


def test_a_conversation_is_its_authors_alone(talk, admin, outsider):
    talk.say()
    for other in (admin, outsider):
        assert other.api.get(talk.path).status_code == 404
        assert other.api.delete(talk.path).status_code == 404
        assert other.api.post(f"{talk.path}/messages", {"content": "Hi"}).status_code == 404
        assert other.api.get("/api/v1/conversations").json()["results"] == []
        for name in ("round", "round_material", "follow_round"):
            assert other.browser.get(other.url(name, talk.round.pk)).status_code == 404


def test_another_persons_agent_cannot_be_borrowed(viewer, agent):
    assert viewer.api.post("/api/v1/conversations", {"agent_id": agent.pk}).status_code == 404


def test_a_read_only_token_sends_nothing(talk, editor):
    reader = editor.api_with("read")
    assert reader.post(f"{talk.path}/messages", {"content": "Hi"}).status_code == 403
    assert reader.post("/api/v1/conversations", {}).status_code == 403


def test_conversations_are_searched_renamed_and_deleted(talk, editor):
    talk.say("核对三月的对账单")
    Talk(editor).say("Something else")

    def found(words):
        return [row["title"] for row in editor.api.get("/api/v1/conversations", {"q": words}).json()["results"]]

    editor.api.patch(talk.path, {"title": "March"})
    assert found("对账单") == found("march") == ["March"]
    assert editor.api.delete(talk.path).status_code == 204
    assert found("") == ["Something else"]


def test_files_are_sent_with_a_message_and_fetched_again(talk, editor, admin, model):
    sent = editor.api.post(f"{talk.path}/messages", {"files": SimpleUploadedFile("发票.png", PNG)}, format="multipart")
    assert sent.json()["reply"] == "OK"
    assert "data:image/png" in model.heard
    (file,) = editor.api.get(talk.path).json()["files"]
    assert (file["name"], editor.api.get(f"/api/v1/attachments/{file['id']}").content) == ("发票.png", PNG)
    assert admin.api.get(f"/api/v1/attachments/{file['id']}").status_code == 404


def test_a_failed_reply_can_be_looked_up_and_tried_again(talk, editor, admin, model):
    model.queue(Answer(status=500), "Better")
    talk.send("Hello")
    path = f"/api/v1/replies/{editor.api.get(talk.path).json()['reply_ids'][-1]}"
    assert "HTTP 500" in editor.api.get(path).json()["error"]
    assert admin.api.get(path).status_code == admin.api.post(f"{path}/stop").status_code == 404
    assert editor.api.post(f"{path}/retry").json()["reply"] == "Better"


def test_a_reworded_message_is_masked_and_recalls_afresh(editor, skill):
    talk = Talk(editor)
    again = editor.api.post(f"/api/v1/replies/{talk.say('你好')['id']}/retry", {"content": f"帮我识别发票 {KEY}"})
    assert [one["id"] for one in again.json()["skills"]] == [skill.pk]
    (message,) = talk.messages
    assert message["content"].startswith("帮我识别发票 ${")


def test_a_deposit_in_between_does_not_end_a_follow_up(editor, skill):
    talk = Talk(editor)
    talk.say("帮我识别发票")
    assert talk.say("更新技能")["intent"] == "update"
    assert [one["id"] for one in talk.say("继续")["skills"]] == [skill.pk]


def test_a_viewer_who_asks_for_a_skill_is_told_why_not(viewer):
    talk = Talk(viewer)
    assert talk.say("Save this as a skill")["job"] is None
    assert "needs the editor role" in talk.page
