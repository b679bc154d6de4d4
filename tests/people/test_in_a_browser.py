"""Joining, signing in and running Cadau, in Chromium, with a real mail server and OpenID provider on loopback."""

import email
import email.policy
import re

import pytest

from tests.live import PASSWORD, LiveCadau, free_port, wait_for

pytestmark = pytest.mark.browser

SKILL = {"name": "Book invoices", "description": "Use when: “book this invoice”.", "body_markdown": "Use ledger A."}


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    return expect


@pytest.fixture
def inbox():
    from aiosmtpd.controller import Controller

    class Inbox(list):
        async def handle_DATA(self, server, session, envelope):
            self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

        def link_for(self, address):
            message = wait_for(lambda: self and self.pop())
            assert message["To"] == address
            return re.search(r"http://\S+", message.get_content())[0]

    inbox = Inbox()
    server = Controller(inbox, hostname="127.0.0.1", port=free_port())
    server.start()
    inbox.environment = {"CADAU_MAIL_HOST": "127.0.0.1", "CADAU_MAIL_PORT": str(server.port)}
    inbox.environment["CADAU_MAIL_SECURITY"] = "none"
    yield inbox
    server.stop()


@pytest.fixture
def provider(monkeypatch):
    from oidc_provider_mock import User, run_server_in_thread

    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    addresses = {"colleague": "example.com", "unverified": "example.com", "guest": "example.org", "boss": "example.com"}
    people = [
        User(sub=name, claims={"email": f"{name}@{domain}", "email_verified": name != "unverified"})
        for name, domain in addresses.items()
    ]
    with run_server_in_thread(user_claims=people) as server:
        yield f"http://localhost:{server.server_port}"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def choose_password(page, password=PASSWORD):
    page.fill("[name=password1]", password)
    page.fill("[name=password2]", password)
    page.press("[name=password2]", "Enter")
    page.wait_for_url("**/w/*/skills")


def invite(page, cadau, invitee):
    page.goto(f"{cadau.url}/w/team/settings/members")
    page.fill("[name=invitees]", invitee)
    press(page, "Create invitation")
    return page.locator(".copy pre").inner_text()


def test_from_an_invitation_to_removal(tmp_path, new_page, inbox, expect, request):
    cadau = LiveCadau(tmp_path, **inbox.environment)
    cadau.environment["CADAU_PUBLIC_URL"] = cadau.url
    request.addfinalizer(cadau.kill)
    cadau.start()
    boss, newcomer = new_page(), new_page()
    boss.on("dialog", lambda dialog: dialog.accept())
    boss.goto(re.search(r"http://\S+/setup/\w+", cadau.log)[0])
    boss.fill("[name=username]", "boss")
    boss.fill("[name=workspace_name]", "Team")
    choose_password(boss)

    shown = invite(boss, cadau, "new@example.com")
    assert inbox.link_for("new@example.com") == shown
    newcomer.goto(shown)
    expect(newcomer.get_by_text("boss invited you. Your role will be Editor.")).to_be_visible()
    newcomer.fill("[name=username]", "newcomer")
    choose_password(newcomer)
    assert new_page().request.get(shown).status == 404

    # A change to the newcomer's skill waits for them, and they hear of it twice.
    theirs = cadau.client(make_token(newcomer, cadau))
    skill = theirs.post("skills", json=SKILL).json()
    boss.goto(f"{cadau.url}/w/team/settings")
    boss.check("[name=review_every_change]")
    press(boss, "Save")
    cadau.client(make_token(boss, cadau)).patch(f"skills/{skill['id']}", json={"body_markdown": "Use ledger B."})
    review = inbox.link_for("new@example.com")
    newcomer.goto(f"{cadau.url}/w/team/skills")
    newcomer.get_by_role("link", name="Notices 1").click()
    expect(newcomer.locator("#unread")).to_have_count(0)
    newcomer.get_by_role("link", name="waits for a review, from boss").click()
    expect(newcomer).to_have_url(review)

    # They choose Chinese, forget their password, and find Chinese again in another browser.
    newcomer.locator("summary", has_text="newcomer").click()
    press(newcomer, "简体中文")
    expect(newcomer.locator("html")).to_have_attribute("lang", "zh-hans")
    elsewhere = new_page()
    elsewhere.goto(cadau.url)
    elsewhere.get_by_role("link", name="Forgot your password?").click()
    elsewhere.fill("[name=email]", "New@example.com")
    press(elsewhere, "Mail me a link")
    elsewhere.goto(inbox.link_for("new@example.com"))
    choose_password(elsewhere, "another long password")
    expect(elsewhere.locator("html")).to_have_attribute("lang", "zh-hans")

    boss.goto(f"{cadau.url}/w/team/settings/members")
    boss.get_by_label("Manage newcomer").click()
    boss.get_by_role("button", name="Remove from the workspace").click()
    expect(boss.get_by_text("newcomer is removed")).to_be_visible()
    assert theirs.get("skills").status_code == 401
    assert elsewhere.request.get(f"{cadau.url}/w/team/skills").status == 404


def make_token(page, cadau):
    page.goto(f"{cadau.url}/w/team/settings/tokens")
    page.fill("[name=name]", "A script")
    page.select_option("[name=scope]", "write")
    press(page, "Create token")
    return page.locator(".copy pre").inner_text()


def test_company_sign_in(start_cadau, new_page, provider, expect):
    cadau = start_cadau(
        CADAU_OIDC_URL=provider,
        CADAU_OIDC_CLIENT_ID="cadau",
        CADAU_OIDC_CLIENT_SECRET="made-up",
        CADAU_OIDC_DOMAINS="example.com",
        CADAU_OIDC_WORKSPACE="team",
    )
    api = cadau.bootstrap()

    def visitor():
        page = new_page()
        # The provider's form links a stylesheet on a CDN, and has no icon.
        page.route(re.compile(r"^https:|favicon"), lambda route: route.fulfill(body="", content_type="text/css"))
        return page

    def company(button, start="/", page=None, through="Continue with SSO"):
        page = page or visitor()
        page.goto(start if "://" in start else cadau.url + start)
        press(page, through)
        press(page, button)
        page.wait_for_url(f"{cadau.url}/**")
        return page

    def role(page):
        page.wait_for_url("**/w/team/skills")
        page.goto(f"{cadau.url}/w/team/settings")
        return page.get_by_text("Your role here is")

    expect(role(company("colleague"))).to_contain_text("Viewer")
    for stranger in ("unverified", "guest"):
        expect(company(stranger).get_by_role("heading")).to_have_text("You need an invitation")

    admin = visitor()
    cadau.sign_in(admin)
    expect(role(company("guest", invite(admin, cadau, "A guest")))).to_contain_text("Editor")
    expect(role(company("guest"))).to_contain_text("Editor")

    company("boss", "/accounts/3rdparty/", admin, "Connect SSO")
    admin.fill("[name=password]", PASSWORD)
    press(admin, "Confirm")
    expect(admin.get_by_role("button", name="Disconnect")).to_be_visible()
    expect(role(company("boss"))).to_contain_text("Admin")
    assert [person["username"] for person in api.get("members").json()["results"]] == ["admin", "colleague", "guest"]


def test_an_operator_uses_the_console(start_cadau, page, expect):
    cadau = start_cadau()
    api, other = cadau.bootstrap(), cadau.bootstrap("neighbour", "other")
    skill = other.post("skills", json=SKILL).json()
    failed = "Job.objects.create(workspace_id=1, task='builtins.id', status='failed', notes=['The disk was full.'])"
    cadau.run("shell", "-c", failed)
    cadau.sign_in(page, operator=True)
    page.locator("summary", has_text="admin").click()
    page.get_by_role("link", name="Operator console").click()

    def follow(name, within="#content"):
        page.locator(within).get_by_role("link", name=name, exact=True).first.click()

    def open_list(name):
        page.goto(f"{cadau.url}/admin/")
        page.locator("#content th").get_by_role("link", name=name, exact=True).click()

    def act(row, action):
        page.get_by_role("row").filter(has_text=row).get_by_role("checkbox").check()
        page.select_option("[name=action]", action)
        press(page, "Go")
        expect(page.get_by_text("Done for 1 of those selected.")).to_be_visible()

    open_list("Skills")
    follow("other", "#changelist-filter")
    page.fill("#searchbar", "invoice")
    press(page, "Search")
    expect(page.locator("#result_list tbody tr")).to_have_count(1)
    follow("Book invoices")
    page.fill("[name=body_markdown]", "Use ledger B.")
    page.fill("[name=reason]", "The ledger moved")
    press(page, "Save and continue editing")
    follow("History")
    expect(page.get_by_role("row").filter(has_text="The ledger moved")).to_contain_text("admin")
    follow("Roll back")
    expect(page.locator(".diff del")).to_have_text("B")
    press(page, "Roll back")
    expect(page.get_by_text("Rolled back to version 1.")).to_be_visible()
    now = other.get(f"skills/{skill['id']}").json()
    assert (now["version"], now["body_markdown"]) == (3, SKILL["body_markdown"])

    follow("This skill's audit events")
    expect(page.locator("#result_list tbody tr")).to_have_count(3)
    page.locator("#result_list tbody a").first.click()
    expect(page.locator("#content")).to_contain_text("restores")
    expect(page.locator("#content").locator("input:visible, textarea, select, .deletelink")).to_have_count(0)

    open_list("Members")
    follow("Add member")
    for name, label in {"workspace": "team", "user": "neighbour", "role": "Editor"}.items():
        page.select_option(f"[name={name}]", label=label)
    press(page, "Save")
    open_list("Workspaces")
    follow("team")
    page.fill("[name=daily_token_cap]", "5000")
    press(page, "Save")
    expect(page.locator("#result_list")).to_contain_text("5000")
    assert len(api.get("members").json()["results"]) == 2

    open_list("Tokens")
    act("neighbour", "revoke")
    assert other.get("skills").status_code == 401
    open_list("Jobs")
    act("Failed", "retry")
    wait_for(lambda: api.get("jobs").json()["results"][0]["status"] == "done")
