"""A careless person at the editor."""

import pytest
from playwright.sync_api import expect

from tests.live import PASSWORD, LiveCadau

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = LiveCadau(tmp_path_factory.mktemp("editor")).start()
    server.api = server.bootstrap()
    yield server
    server.kill()


def sign_in_again(page):
    page.fill("[name=login]", "admin")
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")


def test_text_outlives_the_session_and_is_sent_once(server, page):
    skill = server.api.post("skills", json={"name": "Kiln", "body_markdown": "1. Load."}).json()
    address = f"{server.url}/w/team/skills/{skill['id']}"
    body, publish = page.locator("[name=body_markdown]"), page.get_by_role("button", name="Publish")
    server.sign_in(page)

    # The session ends while they type, and the live findings are the first to learn it.
    page.goto(f"{address}/edit", wait_until="networkidle")
    page.context.clear_cookies(name="sessionid")
    body.fill("1. 装窑。")
    sign_in_again(page)
    expect(body).to_have_value("1. 装窑。")

    # It ends again before they publish.
    page.wait_for_load_state("networkidle")
    page.context.clear_cookies(name="sessionid")
    publish.click()
    sign_in_again(page)
    expect(body).to_have_value("1. 装窑。")

    # They sign in anew in another tab, and then publish here.
    page.wait_for_load_state("networkidle")
    page.context.clear_cookies(name="sessionid")
    other = page.context.new_page()
    other.goto(address)
    sign_in_again(other)
    other.wait_for_url(address)
    publish.dblclick()
    page.wait_for_url(address)
    saved = server.api.get(f"skills/{skill['id']}").json()
    assert (saved["version"], saved["body_markdown"].strip()) == (2, "1. 装窑。")
    page.goto(f"{address}/edit")
    expect(page.locator("[data-unsaved]")).to_have_count(0)

    page.goto(f"{server.url}/w/team/skills/new")
    page.fill("[name=name]", "Glaze")
    page.fill("[name=description]", "Use for glazes.")
    body.fill("1. Dip.")
    posts = []
    page.on("request", lambda request: request.is_navigation_request() and posts.append(request.method))
    publish.dblclick(delay=5)
    expect(page.get_by_role("heading", name="Glaze", level=1)).to_be_visible()
    assert posts == ["POST", "GET"]


def test_a_message_outlives_the_session(server, page):
    server.sign_in(page)
    page.goto(f"{server.url}/w/team/messages", wait_until="networkidle")
    page.context.clear_cookies(name="sessionid")
    page.fill("#composer textarea", "帮我订一间会议室")
    page.press("#composer textarea", "Enter")
    sign_in_again(page)
    expect(page.locator("#composer textarea")).to_have_value("帮我订一间会议室")
