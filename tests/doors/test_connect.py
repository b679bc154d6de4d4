import json
import re
import subprocess
import sys
import tomllib

import pytest
from bs4 import BeautifulSoup

from cadau.workspaces.models.token import Token
from skills.pack.export import PackFile
from skills.pages.connect import CLIENTS
from skills.tasks.digests import keep_digests_fresh

FORM = {"name": "Laptop", "scope": "read", "days": "30"}


def snippet_of(answer):
    return BeautifulSoup(answer.text, "html.parser").select_one(".copy pre").text


def make(person, client):
    return person.browser.post(f"{person.url('connect')}?client={client}", FORM)


@pytest.mark.parametrize("name", CLIENTS)
def test_looking_makes_no_token_and_a_new_one_is_shown_once(viewer, name):
    page = f"{viewer.url('connect')}?client={name}"
    assert "YOUR_TOKEN" in snippet_of(viewer.browser.get(page))
    assert not Token.objects.exists()
    made = make(viewer, name)
    (secret,) = re.findall(r"cadau_\w{40}", snippet_of(made))
    assert "no-store" in made["Cache-Control"]
    assert secret not in viewer.browser.get(page).text


@pytest.mark.parametrize(
    ("name", "parse", "servers", "headers"),
    [
        ("codex", tomllib.loads, "mcp_servers", "http_headers"),
        ("cursor", json.loads, "mcpServers", "headers"),
        ("vs-code", json.loads, "servers", "headers"),
    ],
)
def test_a_configuration_file_parses_and_opens_mcp(client, viewer, name, parse, servers, headers):
    server = parse(snippet_of(make(viewer, name)))[servers]["cadau-team"]
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    answer = client.post(
        server["url"], ping, "application/json", headers=server[headers] | {"Accept": "application/json"}
    )
    assert answer.json()["result"] == {}


def test_the_list_shows_when_a_token_was_used(client, viewer):
    feed = snippet_of(make(viewer, "feed")).split()[-1]
    assert "Never used" in viewer.browser.get(viewer.url("connect")).text
    assert client.get(f"{feed}/.well-known/skills/index.json").status_code == 200
    assert "Never used" not in viewer.browser.get(viewer.url("connect")).text


def test_a_feed_must_expire(viewer):
    viewer.browser.post(f"{viewer.url('connect')}?client=feed", FORM | {"days": ""})
    assert not Token.objects.exists()


def test_it_names_the_skills_that_a_client_would_drop(editor):
    editor.write("Font pack", files={f"assets/{number}.txt": PackFile(b"x") for number in range(512)})
    keep_digests_fresh()
    assert "Font pack" in editor.browser.get(editor.url("connect")).text
    assert "Font pack" not in editor.browser.get(f"{editor.url('connect')}?client=feed").text


@pytest.mark.browser
def test_the_code_copied_from_the_page_runs_and_its_token_shows_as_used(start_cadau, model, page):
    server = start_cadau(**model.environment)
    server.bootstrap()
    server.sign_in(page)
    page.goto(f"{server.url}/w/team/connect?client=gateway")
    page.get_by_role("button", name="Make a token").click()
    page.get_by_text("Copy it now").wait_for()
    assert "Never used" in page.inner_text("#connect")
    code = page.get_by_text("from openai import").inner_text()
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "OK\n"
    page.reload()
    assert "Never used" not in page.inner_text("#connect").partition("bootstrap")[0]
