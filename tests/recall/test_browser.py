import pytest
from playwright.sync_api import expect

from tests.conftest import BODY, NOTES

pytestmark = pytest.mark.browser
MISSED = "这张小票帮我报销一下"


def send(page, text):
    page.fill("#composer textarea", text)
    page.press("#composer textarea", "Enter")
    expect(page.locator(".turn").last).to_contain_text(text.strip())
    return page.locator(".turn").last.locator(".hint")


def test_a_missed_message_is_explained_kept_as_a_test_and_mended(start_cadau, page):
    cadau = start_cadau()
    skill = (
        cadau.bootstrap().post("skills", json={"name": "发票入账", "description": NOTES, "body_markdown": BODY}).json()
    )
    cadau.sign_in(page)
    page.goto(f"{cadau.url}/w/team/messages")
    hint = send(page, MISSED)
    conversation = page.url
    expect(hint).to_contain_text("No skill was recalled")

    hint.get_by_role("button", name="Why?").click()
    expect(hint.locator(".candidates li", has_text="发票入账")).to_contain_text("Too weak a match")
    hint.get_by_label("Should have used…").fill("发票")
    hint.locator(".suggestions button", has_text="发票入账").click()
    expect(hint).to_contain_text("It fails for now")
    hint.get_by_role("link", name="See the tests").click()
    expect(page.locator("main")).to_contain_text("Failing: 1 of 1")

    page.get_by_role("link", name="Edit the trigger notes").click()
    expect(page.locator("#effect")).to_contain_text("Would be failing (1)")
    page.fill("[name=description]", NOTES.replace("适用：", "适用：“小票报销”", 1))
    expect(page.locator("#effect")).to_contain_text("Gains (1)")
    page.get_by_role("button", name="Publish").click()
    page.get_by_role("link", name="Tests").click()
    expect(page.locator("main")).to_contain_text("1 test passes")
    assert cadau.run("test") == "1 passed, 0 failed\n"

    page.get_by_role("link", name="Why?").click()
    expect(page.locator(".candidates mark").first).to_be_visible()
    page.fill("textarea", "我要开具发票")
    page.press("textarea", "Enter")
    expect(page.locator(".candidates")).to_contain_text("Its trigger notes exclude 开具发票")

    page.goto(conversation)
    page.locator("#composer textarea").press_sequentially("/发票")
    expect(page.locator(".completion button")).to_have_count(1)
    page.press("#composer textarea", "Enter")
    expect(page.locator("#composer textarea")).to_have_value(f"/{skill['slug']} ")
    hint = send(page, f"/{skill['slug']} 你好")
    hint.locator("summary", has_text="发票入账").click()
    hint.get_by_role("button", name="Wrong skill").click()
    expect(hint).to_contain_text("The message names this skill")
