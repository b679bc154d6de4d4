import re
import threading

import pytest
from playwright.sync_api import expect

from tests.agent.web_server import WebServer
from tests.live import PASSWORD, wait_for
from tests.messages import story
from tests.messages.helpers import PNG, calling, chats, script_pack, script_selector
from tests.model_server import Answer, ModelServer

pytestmark = pytest.mark.browser


@pytest.fixture
def model():
    with ModelServer() as model:
        script_selector(model)
        yield model


@pytest.fixture
def ledger():
    with WebServer() as ledger:
        yield ledger


@pytest.fixture
def cadau(start_cadau, model):
    return start_cadau(**model.environment, CADAU_PRIVATE_NETWORKS="127.0.0.1")


def say(page, text):
    page.get_by_label("Write a message").fill(text)
    page.keyboard.press("Enter")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def visit(page, name):
    page.get_by_role("link", name=name).first.click()


def last_turn(page):
    return page.locator(".turn").last


def open_referred_skill(page, name):
    expect(last_turn(page)).to_have_attribute("data-status", "done")
    last_turn(page).locator(".hint summary", has_text=name).click()
    visit(page, "Open the skill")


def test_the_whole_loop_from_set_up_to_rollback(cadau, page, model, ledger):
    story.script_deposit(model, ledger)
    page.goto(wait_for(lambda: re.search(r"http://\S+/setup/\S+", cadau.log))[0])
    for name, value in {
        "username": "ann",
        "password1": PASSWORD,
        "password2": PASSWORD,
        "workspace_name": "Team",
    }.items():
        page.fill(f"[name={name}]", value)
    page.keyboard.press("Enter")

    visit(page, "Messages")
    model.queue(f"1. 读出发票号码和金额。\n2. 已 POST {ledger.url}/api/entries，记到 **6602** 科目。\n\n已入账。")
    say(page, "把这张发票入账：号码 044001，金额 128.5。差旅费一律记 6602 科目。")
    expect(last_turn(page).locator(".part strong")).to_have_text("6602")
    say(page, "把刚才的流程沉淀成技能")
    expect(last_turn(page).get_by_role("link", name="Open the skill")).to_be_visible()

    def recall():
        visit(page, "Messages")
        say(page, "帮我识别发票")
        expect(last_turn(page)).to_have_attribute("data-status", "done")
        open_referred_skill(page, story.NAME)
        return chats(model)[-1]["messages"][0]["content"]

    assert "记 6602 科目" in recall()
    page.get_by_role("link", name="Edit", exact=True).click()
    body = page.locator("[name=body_markdown]")
    body.fill(body.input_value().replace("6602", "6603"))
    press(page, "Publish")
    expect(page.get_by_text("Published as version 2")).to_be_visible()
    assert "记 6603 科目" in recall()

    visit(page, "History")
    press(page, "Compare")
    expect(page.locator(".diff ins")).to_have_text("6603")
    expect(page.locator(".diff del")).to_have_text("6602")
    visit(page, "History")
    visit(page, "Roll back")
    press(page, "Roll back")
    expect(page.locator(".page-head .badge").first).to_have_text("v3")
    assert "记 6602 科目" in recall()


def test_an_invoice_photo_is_booked_after_confirmation_with_a_pasted_token(cadau, page, model, ledger):
    token = "Zq8vK2mW9xT4bN7c"
    entries = story.open_books(ledger, token)
    cadau.bootstrap()
    cadau.sign_in(page)
    visit(page, "Agents")
    visit(page, "New agent")
    page.get_by_label("Name").fill("Bookkeeper")
    page.get_by_label("Send HTTP requests").check()
    press(page, "Save")
    visit(page, "Talk")
    say(page, f"The ledger is at {ledger.url}/api and LEDGER_TOKEN={token}")
    expect(last_turn(page)).to_have_attribute("data-status", "done")
    visit(page, "Store it as a secret")
    press(page, "Store the secret")
    expect(page.locator(".bubble")).to_contain_text("LEDGER_TOKEN=${LEDGER_TOKEN}")

    model.queue(story.booking(ledger, "044001", 128.5), "Booked as E1.")
    page.locator("[name=files]").set_input_files({"name": "invoice.png", "mimeType": "image/png", "buffer": PNG})
    expect(page.get_by_role("button", name="Remove invoice.png")).to_be_visible()
    say(page, "Book this")
    expect(page.locator(".chat-confirm")).to_contain_text("044001")
    page.reload()
    expect(page.get_by_alt_text("invoice.png")).to_have_js_property("naturalWidth", 1)
    assert chats(model)[-1]["messages"][-1]["content"][1]["type"] == "image_url"
    assert entries == []
    press(page, "Confirm")
    expect(last_turn(page)).to_contain_text("Booked as E1.")
    page.locator(".step summary").click()
    expect(page.locator(".step pre").last).to_contain_text("booked with ${LEDGER_TOKEN}")
    assert (len(entries), token in page.content() + model.heard) == (1, False)


def test_a_script_is_read_approved_and_run_and_its_file_downloaded(cadau, page, model):
    packed = script_pack("Run scripts/sum.sh.\n", {"sum.sh": "wc -l < /input/rows.csv > count.txt"})
    cadau.bootstrap().post("skills/import", files={"file": ("totals.zip", packed)})
    cadau.sign_in(page)
    run = calling("run_skill_script", skill="totals", path="scripts/sum.sh")
    model.queue(run, "It needs approval.", run, "Counted.")
    visit(page, "Messages")
    page.locator("[name=files]").set_input_files({"name": "rows.csv", "mimeType": "text/csv", "buffer": b"1\n2\n"})
    say(page, "/totals please")
    expect(page.locator(".step-cause")).to_contain_text("not approved")
    conversation = page.url

    open_referred_skill(page, "totals")
    visit(page, "Review the scripts")
    expect(page.locator("details pre")).to_contain_text("wc -l")
    press(page, "Approve these files")
    expect(page.get_by_role("button", name="Revoke the approval")).to_be_visible()
    page.goto(conversation)
    press(page, "Retry")
    with page.expect_download() as download:
        visit(page, "count.txt")
    assert download.value.path().read_text() == "2\n"


def test_a_reply_streams_outlives_a_reload_and_can_be_stopped_and_retried(cadau, page, model):
    cadau.bootstrap()
    cadau.sign_in(page)
    visit(page, "Messages")
    finish = threading.Event()
    model.queue(Answer("**First** words", hold=finish), Answer("Cut short", hold=threading.Event()), "Second try")
    say(page, "Hello")
    expect(page.locator(".draft strong")).to_have_text("First")
    page.get_by_label("Write a message").fill("Half typed")
    page.reload()
    expect(page.locator(".draft")).to_have_text("First words")
    expect(page.get_by_label("Write a message")).to_have_value("Half typed")
    finish.set()
    expect(last_turn(page)).to_have_attribute("data-status", "done")

    say(page, "More")
    expect(page.locator(".draft")).to_have_text("Cut short")
    press(page, "Stop")
    expect(last_turn(page).locator(".part")).to_have_text("Cut short")
    press(page, "Retry")
    expect(last_turn(page).locator(".part")).to_have_text("Second try")
    model.queue("```\nls -l\n```")
    last_turn(page).get_by_label("Edit the message").click()
    last_turn(page).get_by_label("Your message").fill("A command")
    page.keyboard.press("Enter")
    expect(page.locator(".bubble")).to_have_text(["Hello", "A command"])
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Copy the code")
    expect(page.locator(".toasts .ok")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "ls -l\n"

    page.get_by_label("More actions").click()
    page.get_by_label("Title").fill("Greetings")
    press(page, "Rename")
    expect(page.get_by_role("heading", name="Greetings")).to_be_visible()
    page.get_by_label("Search conversations").fill("nowhere")
    expect(page.locator("#conversations")).to_contain_text("No conversation has these words")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("More actions").click()
    press(page, "Delete")
    expect(page.locator("#conversations")).to_contain_text("Your conversations appear here")
