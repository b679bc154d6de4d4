from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from conversations.actions.rounds import send_message
from conversations.models.conversation import Attachment, Conversation
from conversations.models.round import Round
from conversations.tasks.rounds import end_abandoned_rounds
from tests.messages.helpers import PNG, Talk, chats
from tests.model_server import Answer

pytestmark = pytest.mark.usefixtures("inline")


def test_the_first_message_starts_a_conversation_with_the_chosen_agent(editor, agent, model):
    response = editor.browser.post(editor.url("send_message"), {"content": "Hello\r\nthere", "agent": agent.pk})
    made = Conversation.objects.get()
    assert (response.url, made.title, made.agent) == (editor.url("conversation", made.pk), "Hello there", agent)
    assert f'value="{agent.pk}" selected' in editor.browser.get(editor.url("messages")).text


def test_a_refused_first_message_leaves_no_conversation(editor):
    assert editor.browser.post(editor.url("send_message"), {"content": " "}).status_code == 400
    assert not Conversation.objects.exists()


def test_a_reply_is_markdown_that_loads_and_runs_nothing(talk, model):
    model.queue("**Done** ![x](https://tracker.example/x.png) <script>alert(1)</script>")
    html = talk.post(content="<b>Hi</b>").text
    assert "<strong>Done</strong>" in html
    assert not any(tag in html for tag in ("<img", "<script", "<b>"))


def test_attachments_reach_the_model_and_can_be_fetched_by_their_author_alone(talk, model, editor, admin):
    files = [("发票.png", PNG), ("rows.csv", "金额,120".encode("gb18030")), ("page.png", b"<script>1</script>")]
    talk.post(content="Book", files=[SimpleUploadedFile(*file) for file in files])
    text, image = chats(model)[0]["messages"][1]["content"]
    assert "金额,120" in text["text"]
    assert image["image_url"]["url"].startswith("data:image/png;base64,iVBOR")
    photo, _rows, disguised = (editor.url("attachment", file.pk) for file in Attachment.objects.all())
    assert (editor.browser.get(photo).content, editor.browser.get(photo)["Content-Type"]) == (PNG, "image/png")
    assert editor.browser.get(disguised)["Content-Disposition"].startswith("attachment")
    assert admin.browser.get(photo).status_code == 404


def test_a_secret_in_an_attached_file_is_masked(talk, model):
    talk.post(files=[SimpleUploadedFile("app.env", b"DB_PASSWORD=Zq8!vK2#mW9x\n")])
    assert bytes(Attachment.objects.get().data) == b"DB_PASSWORD=${DB_PASSWORD}\n"
    assert "Zq8" not in model.heard


def test_too_many_files_are_refused(talk):
    response = talk.post(files=[SimpleUploadedFile("a.txt", b"a") for _ in range(11)])
    assert (response.status_code, talk.messages) == (413, [])


def test_an_image_that_the_model_refused_does_not_fail_the_next_round(talk, model):
    model.queue(Answer("No vision", status=400))
    assert "No vision" in talk.post(files=[SimpleUploadedFile("a.png", PNG)]).text
    talk.say("Never mind")
    assert chats(model)[1]["messages"][1]["content"] == "[Attached image: a.png]\n\nNever mind"


def test_retry_replaces_the_latest_reply(talk, model):
    model.queue(Answer("Half", drop=True), "Whole")
    talk.post(content="Hello")
    assert "Whole" in talk.press("retry_round").text
    assert [message["content"] for message in talk.messages] == ["Hello", "Whole"]


def test_an_earlier_reply_cannot_be_retried(talk, editor):
    talk.say()
    first = talk.round
    talk.say()
    assert editor.browser.post(editor.url("retry_round", first.pk)).status_code == 409


def running(talk):
    return send_message(actor=talk.person.actor, conversation=Conversation.objects.get(pk=talk.id), content="Hello")


def test_one_reply_is_written_at_a_time_and_stop_keeps_its_words(talk):
    Round.objects.filter(pk=running(talk).pk).update(draft="So far")
    assert "So far" in talk.page
    assert talk.send("Another").status_code == 409
    assert "Stopped" in talk.press("stop_round").text
    assert [message["content"] for message in talk.messages] == ["Hello", "So far"]


def test_a_reply_whose_server_died_ends_with_its_words_kept(talk):
    Round.objects.filter(pk=running(talk).pk).update(draft="So far", alive_at=timezone.now() - timedelta(minutes=1))
    end_abandoned_rounds()
    assert "The server stopped" in talk.page
    assert talk.messages[-1]["content"] == "So far"


def test_a_long_conversation_opens_at_its_end_or_at_a_linked_message(editor):
    said = [{"role": ("user", "assistant")[n % 2], "content": f"Line {n}."} for n in range(300)]
    talk = Talk(editor, messages=said)
    ids = list(Conversation.objects.get().messages.values_list("pk", flat=True))
    assert ("Line 200." in talk.page, "Line 199." in talk.page) == (True, False)
    address = editor.url("conversation", talk.id)
    earlier = editor.browser.get(address, {"before": ids[200]}, headers={"HX-Request": "true"}).text
    assert ("Line 199." in earlier, "Line 200." in earlier) == (True, False)
    linked = editor.browser.get(address, {"at": ids[7]}).text
    assert (f'id="m{ids[7]}"' in linked, "Line 299." in linked) == (True, False)


def test_the_page_makes_no_more_queries_for_more_rounds(editor, skill):
    talk = Talk(editor)

    def queries(rounds):
        for _ in range(rounds):
            talk.say("帮我识别发票")
        assert talk.page
        with CaptureQueriesContext(connection) as made:
            assert skill.name in talk.page
        return len(made)

    assert queries(1) == queries(6)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("**注意：**请先核对。", "<strong>注意：</strong>请先核对。"),
        ("这是**“差旅费”**科目", "这是<strong>“差旅费”</strong>科目"),
        ("单价 * 数量 * 税率", "单价 * 数量 * 税率"),
        ("| 金额 |\n|--:|\n| 1 |", '<td align="right">1</td>'),
    ],
)
def test_markdown_reads_as_the_model_meant_it(talk, model, written, shown):
    model.queue(written)
    assert shown in talk.post(content="Hello").text


def test_a_deposits_card_stays_where_it_was_asked_for(editor):
    talk = Talk(editor)
    talk.say("Earlier words")
    editor.api.post(f"{talk.path}/deposit")
    talk.say("Later words")
    page = talk.page
    assert page.rindex("Earlier words") < page.index('class="card deposit"') < page.index("Later words")


def test_the_list_is_grouped_by_age_and_a_search_leads_to_the_message(editor):
    old = Talk(editor, messages=[{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "The ledger"}])
    Conversation.objects.update(updated_at=timezone.now() - timedelta(days=3))
    Talk(editor).say("Fresh")
    listed = editor.browser.get(editor.url("conversation_list")).text
    marks = ["Today", "Fresh", "Past week", "Hello"]
    assert sorted(marks, key=listed.index) == marks
    mention = Conversation.objects.get(pk=old.id).messages.last().pk
    assert f"at={mention}#m{mention}" in editor.browser.get(editor.url("conversation_list"), {"q": "LEDGER"}).text


@pytest.mark.parametrize("query", [{"q": "a\0"}, {"at": "x"}, {"before": "9" * 30}, {"page": "0"}])
def test_a_bad_address_is_no_fault(talk, editor, query):
    assert editor.browser.get(editor.url("conversation", talk.id), query).status_code == 400


def test_back_loads_a_conversation_afresh(talk, editor):
    assert "no-store" in editor.browser.get(editor.url("conversation", talk.id))["Cache-Control"]
