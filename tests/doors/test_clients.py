"""Real clients against a live server."""

import threading
from contextlib import asynccontextmanager

import anyio
import httpx2
import openai
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.extensions.skills.client import SkillsClientExtension

from skills.pack.document import Document
from skills.pack.export import export_files, zip_files
from tests.conftest import BODY, NOTES
from tests.doors.conftest import FILES, LEGACY, MODERN
from tests.doors.skills_cli import SkillsCli
from tests.doors.test_propose import NEW
from tests.live import LiveCadau, wait_for
from tests.model_server import Answer, ModelServer

pytestmark = pytest.mark.clients

ASK = [{"role": "user", "content": "帮我识别发票"}]


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
def cadau(tmp_path_factory, model):
    server = LiveCadau(tmp_path_factory.mktemp("clients"), CADAU_SELECTOR_SECONDS="0", **model.environment).start()
    yield server
    server.kill()


@pytest.fixture(scope="module")
def api(cadau):
    api = cadau.bootstrap()
    # The first call loads the SDK. On a busy machine, the client's probe would give up and use the older protocol.
    api.post(f"{cadau.url}/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "ping"})
    return api


@pytest.fixture(scope="module")
def invoices(api):
    pack = zip_files(export_files(Document("发票识别入账", NOTES, BODY), "invoices", FILES))
    (skill,) = api.post("skills/import", files={"file": ("pack.zip", pack)}).json()["skills"]
    wait_for(lambda: not api.get("jobs?active=true").json()["results"])
    return skill


@pytest.fixture
def sdk(cadau, api, invoices):
    return openai.OpenAI(base_url=f"{cadau.url}/v1", api_key=api.token, max_retries=0)


@asynccontextmanager
async def mcp_client(cadau, api, **options):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {api.token}"}, timeout=60) as http,
        Client(streamable_http_client(f"{cadau.url}/mcp", http_client=http), **options) as client,
    ):
        yield client


def test_the_mcp_sdk_verifies_every_file_through_the_skills_extension(cadau, api, invoices):
    async def use():
        async with mcp_client(cadau, api, extensions=[SkillsClientExtension()]) as client:
            assert client.protocol_version == MODERN
            skills = client.extension(SkillsClientExtension)
            listed = {skill.frontmatter["name"]: skill for skill in (await skills.list_skills()).skills}
            assert listed.keys() == {invoices["slug"], "workspace-ops", "write-a-skill"}
            skill = listed[invoices["slug"]]
            return [(await skills.read_file(skill, file.uri)).content for file in skill.resources]

    handbook, *files = anyio.run(use)
    assert (BODY in handbook.decode(), sorted(files)) == (True, sorted(file.data for file in FILES.values()))


@pytest.mark.parametrize(("mode", "version"), [("auto", MODERN), ("legacy", LEGACY)])
def test_the_mcp_sdk_uses_the_tools_on_both_protocol_versions(cadau, api, invoices, mode, version):
    calls = {
        "recall_skills": ({"message": "帮我识别发票"}, "读取发票号码"),
        "read_skill": ({"skill": "发票识别入账"}, "读取发票号码"),
        "read_skill_file": ({"skill": invoices["slug"], "path": "references/字段 说明.md"}, "# 字段"),
        "propose_skill": ({"skill_md": NEW}, "waits in Review"),
    }

    async def use():
        async with mcp_client(cadau, api, mode=mode) as client:
            assert client.protocol_version == version
            assert [tool.name for tool in (await client.list_tools()).tools] == list(calls)
            for name, (arguments, expected) in calls.items():
                assert expected in (await client.call_tool(name, arguments)).content[0].text

    anyio.run(use)


def test_npx_skills_installs_then_gets_an_edit_and_its_rollback(cadau, api, invoices, tmp_path):
    cli, url = SkillsCli(tmp_path), api.post("feeds", json={}).json()["url"]
    folder = cli.installed / invoices["slug"]
    cli.add(url)
    assert {path: (folder / path).read_bytes() for path in FILES} == {path: file.data for path, file in FILES.items()}
    first = (folder / "SKILL.md").read_text()
    assert ("发票识别入账" in first, BODY in first) == (True, True)

    api.patch(f"skills/{invoices['id']}", json={"body_markdown": "1. 核对税号。"}).raise_for_status()
    cli.run("update", "-y")
    assert "核对税号" in (folder / "SKILL.md").read_text()
    api.post(f"skills/{invoices['id']}/rollback", json={"version": 1}).raise_for_status()
    cli.run("update", "-y")
    assert (folder / "SKILL.md").read_text() == first
    assert url.rpartition("/")[2] not in cadau.log


def test_the_openai_sdk_streams_a_tool_call_and_the_skill_stays_for_its_result(sdk, model):
    tools = [{"type": "function", "function": {"name": "book", "parameters": {"type": "object"}}}]
    model.queue(Answer(calls=[("book", {"number": "INV-0042"})]), "已入账。")
    options = {"model": sdk.models.list().data[0].id, "tools": tools}
    with sdk.chat.completions.stream(messages=ASK, stream_options={"include_usage": True}, **options) as stream:
        first = stream.get_final_completion()
    (call,) = first.choices[0].message.tool_calls
    assert (call.function.arguments, first.usage.total_tokens) == ('{"number": "INV-0042"}', 18)

    result = {"role": "tool", "tool_call_id": call.id, "content": "Row 7"}
    second = sdk.chat.completions.create(messages=[*ASK, first.choices[0].message, result], **options)
    assert second.choices[0].message.content == "已入账。"
    before, after = (request["messages"][0] for request in model.requests[-2:])
    assert (before == after, "读取发票号码" in after["content"], model.requests[-1]["tools"]) == (True, True, tools)


def test_the_openai_sdk_raises_its_own_errors(sdk, model):
    model.queue(Answer("Slow down", status=429), Answer("Half a", drop=True))
    with pytest.raises(openai.RateLimitError, match="Slow down"):
        sdk.chat.completions.create(model="cadau", messages=ASK)
    with pytest.raises(openai.APIError, match="dropped the connection"):
        list(sdk.chat.completions.create(model="cadau", messages=ASK, stream=True))
    with pytest.raises(openai.AuthenticationError, match="expired or revoked"):
        sdk.with_options(api_key="stale").models.list()


def test_a_caller_who_hangs_up_stops_the_models_reply(sdk, model, monkeypatch):
    hung_up = threading.Event()
    monkeypatch.setattr(model, "handle_error", lambda *connection: hung_up.set())
    model.queue(Answer("word " * 5000, pause=0.02))
    with sdk.chat.completions.create(model="cadau", messages=ASK, stream=True) as stream:
        next(stream)
    assert hung_up.wait(20)
