import json

import pytest
from playwright.sync_api import expect

from tests.deposit.talk import RESTOCK, claude_code_log

pytestmark = pytest.mark.browser


def test_a_log_is_deposited_edited_by_hand_updated_and_approved(start_cadau, page, tmp_path):
    (tmp_path / "session.jsonl").write_text("\n".join(map(json.dumps, claude_code_log(RESTOCK))))
    server = start_cadau()
    server.bootstrap()
    server.sign_in(page)

    page.goto(f"{server.url}/w/team/messages/import")
    page.set_input_files("[name=file]", tmp_path / "session.jsonl")
    page.get_by_role("button", name="Import").click()
    page.get_by_role("button", name="Save as a skill").click()
    page.get_by_role("link", name="Open the skill").click()
    page.locator("#handbook li", has_text="40 sacks").locator("a.evidence").click()
    expect(page.locator(":target")).to_contain_text("Any order above 40 sacks")

    page.go_back()
    page.get_by_role("link", name="Edit").click()
    body = page.locator("textarea[name=body_markdown]")
    body.fill(body.input_value().replace("owner's approval", "owner's written approval"))
    page.get_by_role("button", name="Publish").click()
    expect(page.locator("#handbook")).to_contain_text("written approval")

    page.goto(f"{server.url}/w/team/messages/import")
    page.fill("[name=text]", "User: The limit has changed: it is 60 sacks now.\nAssistant: Noted.")
    page.get_by_role("button", name="Import").click()
    page.locator("textarea[name=content]").fill("Update the flour skill")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Open in Review").click()
    expect(page.locator("del").first).to_have_text("40")
    page.get_by_role("button", name="Approve and publish").click()
    page.goto(f"{server.url}/w/team/skills")
    page.get_by_role("link", name="Reorder oat flour").click()
    expect(page.locator("#handbook")).to_contain_text("above 60 sacks needs the owner's written approval")
