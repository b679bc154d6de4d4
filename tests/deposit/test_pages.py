"""Deposits as they are asked for in Messages, and their cards."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from conversations.models.conversation import Conversation, Message
from conversations.models.deposit import Deposit
from skills.models.skill import Skill
from tests.deposit.talk import RAISED_LIMIT, RESTOCK, says, talk, user


@pytest.fixture
def ask(editor, run_jobs):
    """Say something after `messages`, or in the latest conversation, and get that conversation's page."""

    def say(content, messages=None):
        if messages:
            editor.api.post("/api/v1/conversations", {"messages": messages})
        conversation = Conversation.objects.latest("pk")
        editor.api.post(f"/api/v1/conversations/{conversation.pk}/messages", {"content": content})
        run_jobs()
        return editor.browser.get(editor.url("conversation", conversation.pk)).text

    return say


def press(person, **button):
    return person.browser.post(person.url("deposit", Deposit.objects.last().pk), button, follow=True).text


def test_a_deposit_ends_in_a_link_to_the_skill_and_can_be_undone(ask, editor):
    page = ask("Save this as a skill called Flour run", RESTOCK)

    skill = Skill.objects.get(name="Flour run")
    assert editor.url("skill", skill.pk) in page
    assert set(skill.trigger_tests.values_list("should_recall", flat=True)) == {True, False}
    assert "“Flour run” is archived" in press(editor, do="undo")


def test_an_update_finds_its_skill_by_part_of_its_name(ask):
    ask("Save this as a skill", RESTOCK)

    assert "to version 2" in ask("Update the flour skill", RAISED_LIMIT)


def test_an_update_finds_its_skill_whatever_the_width_or_spacing_of_its_name(ask, editor):
    editor.write("Flour run 2 for rye")
    ask("Save this as a skill called Flour run 2", RESTOCK)

    assert "“Flour run 2” to version 2" in ask("Update the skill “Ｆｌｏｕｒ  ｒｕｎ ２”", RAISED_LIMIT)


@pytest.mark.parametrize("how", ["button", "typed"])
def test_an_unclear_target_gets_choices(ask, editor, skill, run_jobs, how):
    other = editor.write("Stock check")
    page = ask("Update the skill", RAISED_LIMIT)
    assert all(f'value="{one.pk}">{one.name}<' in page for one in (skill, other))

    if how == "button":
        press(editor, skill=other.pk)
        run_jobs()
    else:
        ask("stock check")

    assert dict(Skill.objects.values_list("name", "version")) == {skill.name: 1, "Stock check": 2}


def test_the_task_cards_questions_can_be_answered_in_the_conversation(ask):
    page = ask("Save this as a skill", talk(user("Water the greenhouse"), says("Of course. Which beds?")))
    assert "What counts as done?" in page

    ask("Always check the moisture of each bed first. It is done when every bed reads 30. If a valve leaks, stop.")
    ask("Save this as a skill")

    assert "It is done when every bed reads 30" in Skill.objects.get(name="Water greenhouse").body_markdown


def test_a_preview_is_read_and_published_from_its_page(editor, admin, run_jobs):
    conversation = editor.api.post("/api/v1/conversations", {"messages": RESTOCK}).json()
    editor.browser.post(editor.url("start_deposit", conversation["id"]), {"preview": ""})
    run_jobs()
    url = editor.url("deposit_preview", Deposit.objects.get().pk)

    assert "/v2/purchases" in editor.browser.get(url).text
    assert (admin.browser.get(url).status_code, Skill.objects.count()) == (404, 0)
    assert "Open the skill" in press(editor, do="publish")


def test_a_line_links_to_its_turn_for_the_conversations_author_alone(ask, editor, admin):
    ask("Save this as a skill", RESTOCK)
    url = editor.url("skill", Skill.objects.get().pk)

    assert f"#m{Message.objects.get(content__contains='40 sacks').pk}" in editor.browser.get(url).text
    assert "evidence-links" not in admin.browser.get(url).text


def test_the_import_page_asks_which_of_several_and_keeps_a_paste_that_it_cannot_read(viewer):
    def send(**fields):
        chats = json.dumps([{"title": "Oats", "messages": RESTOCK}, {"title": "Rye", "messages": RAISED_LIMIT}])
        file = SimpleUploadedFile("chats.json", chats.encode())
        return viewer.browser.post(viewer.url("import_conversation"), {"file": file, **fields})

    assert "holds 2 conversations" in send().text
    assert send(choose="1").url == viewer.url("conversation", Conversation.objects.get(title="Rye").pk)
    assert "Dear diary" in viewer.browser.post(viewer.url("import_conversation"), {"text": "Dear diary"}).text
