import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

VALUE = "KH-7731-0942"


@pytest.mark.parametrize(("locale", "sample"), [("en-US", "meeting room"), ("zh-CN", "会议室")])
def test_the_first_five_minutes_need_no_model(start_cadau, new_page, locale, sample):
    cadau, page = start_cadau(), new_page(locale=locale)
    api = cadau.bootstrap()
    cadau.sign_in(page)
    guide, done = page.locator("#guide"), page.locator("#guide .guide-steps .done")

    def go_on_after(steps):
        expect(done).to_have_count(steps)
        guide.locator(".primary").click()

    page.click("#first-steps .primary")
    expect(page.locator("#chat-title")).to_contain_text(sample)
    go_on_after(0)
    go_on_after(1)
    expect(done).to_have_count(2)
    (skill,) = api.get("skills?source=conversation").json()["results"]
    assert sample in skill["name"]
    expect(page.locator(".turn")).to_contain_text(skill["name"])
    go_on_after(2)

    handbook = page.locator("[name=body_markdown]")
    written = handbook.input_value()
    assert "50" in written
    handbook.fill(written.replace("50", "45"))
    page.click("#editor .primary")
    go_on_after(3)
    expect(page.locator(".diff .added").first).to_contain_text("50")
    go_on_after(3)
    expect(done).to_have_count(4)
    back = api.get(f"skills/{skill['id']}").json()
    assert (back["version"], back["body_markdown"].strip()) == (3, written.strip())

    guide.locator("[name=archive]").click()
    page.wait_for_url("**/skills")
    expect(page.locator("#first-steps")).to_have_count(0)
    assert api.get("skills?source=conversation").json()["results"] == []


def test_a_leaking_version_is_withdrawn_and_purged_then_audited(start_cadau, page):
    cadau = start_cadau()
    api = cadau.bootstrap()
    written = {
        "name": "Renewals",
        "description": 'Use when: "renew the contract".',
        "body_markdown": "1. Open the CRM.",
    }
    skill = api.post("skills", json=written).json()["id"]
    api.patch(f"skills/{skill}", json={"body_markdown": f"1. Open the CRM as customer {VALUE}."})
    assert VALUE in api.post("recall", json={"message": "please renew the contract"}).json()["material"]

    cadau.sign_in(page)
    page.goto(f"{cadau.url}/w/team/skills/{skill}/history")
    page.get_by_role("link", name="Withdraw").first.click()
    expect(page.locator("#recipients tbody tr")).to_contain_text(re.compile("admin.*API"))
    page.get_by_text("It holds a leaked value").click()
    page.get_by_label("Leaked value").fill(VALUE)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Withdraw").click()
    expect(page.locator("#purged")).to_contain_text("The value is purged")

    assert "1. Open the CRM." in api.post("recall", json={"message": "please renew the contract"}).json()["material"]
    kept = [path for path in cadau.folder.rglob("*") if path.is_file() and VALUE.encode() in path.read_bytes()]
    assert kept == []

    page.get_by_role("link", name="Audit", exact=True).click()
    page.get_by_text("Any skill").click()
    page.get_by_label("Find a skill").fill("renew")
    page.get_by_role("button", name="Renewals").click()
    page.get_by_label("Action").select_option("skill.version_withdrawn")
    expect(page.locator(".audit-events li")).to_have_count(1)
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert len(download.value.path().read_text().splitlines()) == 2
    page.locator(".audit-events").get_by_role("link", name="Renewals").click()
    expect(page.locator(".diff")).to_contain_text("[purged]")


def test_ticked_skills_are_archived_and_restored_together(start_cadau, page):
    cadau = start_cadau()
    api = cadau.bootstrap()
    for name in ("Renew a contract", "Renew a domain", "Book a room"):
        api.post("skills", json={"name": name, "description": name, "body_markdown": "1. Do it."})
    cadau.sign_in(page)
    page.on("dialog", lambda dialog: dialog.accept())
    for query, button, outcome in (("q=renew", "Archive", "Archived"), ("state=archived", "Restore", "Restored")):
        page.goto(f"{cadau.url}/w/team/skills?source=manual&{query}")
        expect(page.get_by_role("button", name=button)).to_be_hidden()
        page.get_by_label("Select all").check()
        page.get_by_role("button", name=button).click()
        expect(page.get_by_text(f"{outcome} 2 skills.")).to_be_visible()
