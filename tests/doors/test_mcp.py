import base64
import hashlib

import pytest
import yaml

from skills.actions.state import archive_skill, set_paused
from skills.pack.export import PackFile
from tests.doors.conftest import FILES, LEGACY, Mcp


def read(mcp, uri):
    (content,) = mcp.call("resources/read", uri=uri)["contents"]
    return content["text"].encode() if "text" in content else base64.b64decode(content["blob"])


def names(mcp):
    return [entry["frontmatter"]["name"] for entry in mcp.call("skills/list")["skills"]]


def test_it_needs_a_token(client, db):
    refused = client.post("/mcp")
    assert (refused.status_code, refused["WWW-Authenticate"]) == (401, "Bearer")


def test_discovery_offers_the_extension_resources_and_tools(mcp):
    offered = mcp.call("server/discover")["capabilities"]
    assert "io.modelcontextprotocol/skills" in offered["extensions"]
    assert {"resources", "tools"} <= offered.keys()


def test_an_older_host_can_initialize(editor):
    params = {"protocolVersion": LEGACY, "capabilities": {}, "clientInfo": {"name": "tests", "version": "1"}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}
    result = editor.api.post("/mcp", request, headers={"Accept": "application/json"}).json()["result"]
    assert result["protocolVersion"] == LEGACY
    assert "recall_skills" in result["instructions"]


def test_every_file_is_listed_and_matches_its_digest(mcp, editor):
    odd = {"references/gbk #1?.txt": PackFile("发票".encode("gbk")), "bom%20.md": PackFile(b"\xef\xbb\xbfText")}
    editor.write(files=FILES | odd, permissions={"secrets": ["ERP_TOKEN"]}, extra={"argument-hint": "[file]"})
    listed = mcp.call("skills/list")
    (entry,) = listed["skills"]
    assert (listed["cacheScope"], listed["resultType"], len(entry["resources"])) == ("private", "complete", 6)
    for file in entry["resources"]:
        data = read(mcp, file["uri"])
        assert (file["digest"], file["size"]) == (f"sha256:{hashlib.sha256(data).hexdigest()}", len(data))
    assert yaml.safe_load(read(mcp, entry["uri"]).split(b"---\n")[1]) == entry["frontmatter"]
    assert mcp.call("skills/get", uri=entry["uri"])["skill"] == entry


@pytest.mark.parametrize(("method", "key"), [("skills/list", "skills"), ("resources/list", "resources")])
def test_lists_come_in_pages(mcp, editor, monkeypatch, method, key):
    monkeypatch.setattr("skills.mcp.resources.PAGE_SIZE", 2)
    for name in "abc":
        editor.write(name)
    first = mcp.call(method)
    rest = mcp.call(method, cursor=first["nextCursor"])
    assert [entry["uri"] for entry in first[key] + rest[key]] == [f"skill://team/{name}/SKILL.md" for name in "abc"]
    assert "nextCursor" not in rest


def test_a_skill_over_the_extensions_limits_is_left_to_the_tools(mcp, editor):
    editor.write("large", files={f"assets/{number}.txt": PackFile(b"x") for number in range(512)})
    assert names(mcp) == []
    assert "312 more files" in mcp.tool("read_skill", skill="large")


def test_paused_archived_and_foreign_skills_are_out_of_reach(mcp, editor, outsider):
    set_paused(actor=editor.actor, skill=editor.write("paused"), paused=True)
    archive_skill(actor=editor.actor, skill=editor.write("archived"))
    outsider.write("foreign")
    assert names(mcp) == mcp.call("resources/list")["resources"] == []
    for slug in ("paused", "archived", "foreign"):
        assert "no active skill" in mcp.tool("read_skill", fails=True, skill=slug)
        for workspace in ("team", "other"):
            assert mcp.send("resources/read", uri=f"skill://{workspace}/{slug}/SKILL.md")["error"]["code"] == -32602


def test_tools_read_a_skill_by_slug_or_name_and_then_its_files(mcp, pack):
    text = mcp.tool("read_skill", skill=pack.slug)
    assert text == mcp.tool("read_skill", skill="发票识别入账")
    assert all(part in text for part in ("读取发票号码", "version 1", *FILES))
    assert "发票号码" in mcp.tool("read_skill_file", skill=pack.slug, path="./references/字段 说明.md")
    picture = mcp.call("tools/call", name="read_skill_file", arguments={"skill": pack.slug, "path": "assets/seal.png"})
    assert base64.b64decode(picture["content"][0]["resource"]["blob"]) == FILES["assets/seal.png"].data


def test_recall_gives_the_handbook_or_else_the_catalog(mcp, skill):
    assert "读取发票号码" in mcp.tool("recall_skills", message="帮我识别发票")
    nothing = mcp.tool("recall_skills", message="What is the capital of Peru?")
    assert (nothing.startswith("No skill fits"), skill.slug in nothing, "读取" in nothing) == (True, True, False)


def test_recall_is_rate_limited_when_it_can_ask_the_model(mcp, skill, model, settings):
    settings.CADAU_MODEL_CALLS_PER_MINUTE = 1
    mcp.tool("recall_skills", message="帮我识别发票")
    assert "Try again in" in mcp.tool("recall_skills", fails=True, message="帮我识别发票")


def test_a_long_file_is_read_in_parts(mcp, editor):
    editor.write("long", files={"a.md": PackFile(("字" * 20_000 + "end").encode())})
    assert mcp.tool("read_skill_file", skill="long", path="a.md").endswith("offset=20000.]")
    assert mcp.tool("read_skill_file", skill="long", path="a.md", offset=20_000) == "end"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "skill: Field required"),
        ({"skill": "发票识别入账", "path": "nothing.md"}, "no file nothing.md"),
        ({"skill": "a\0", "path": "SKILL.md"}, "NUL"),
        ({"skill": "发票识别入账", "path": "SKILL.md", "offset": -1}, "offset"),
    ],
)
def test_bad_arguments_are_explained_to_the_model(mcp, skill, arguments, cause):
    assert cause in mcp.tool("read_skill_file", fails=True, **arguments)


@pytest.mark.parametrize("version", [LEGACY, "2026-07-28", "1999-01-01"])
@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff", b"[" * 5000, b'{"jsonrpc": "2.0", "id": 1}'], ids=len)
def test_a_malformed_request_gets_a_protocol_error(editor, body, version):
    headers = {"Accept": "application/json", "Mcp-Protocol-Version": version}
    answer = editor.api.generic("POST", "/mcp", body, content_type="application/json", headers=headers)
    assert (answer.status_code, answer.json()["error"]["code"] < 0) == (400, True)


def test_only_those_who_may_write_are_offered_propose_skill(editor, viewer):
    def offered(api):
        return {tool["name"] for tool in Mcp(api).call("tools/list")["tools"]}

    assert offered(editor.api) - offered(viewer.api) == {"propose_skill"}
    assert offered(editor.api_with("read")) == offered(viewer.api)
