from urllib.parse import urlsplit

import pytest

from skills.pack.export import PackFile

MODERN, LEGACY = "2026-07-28", "2025-11-25"
FILES = {
    "references/字段 说明.md": PackFile("# 字段\r\n发票号码\r\n".encode()),
    "scripts/book.py": PackFile(b"#!/usr/bin/env python\nprint('booked')\n", executable=True),
    "assets/seal.png": PackFile(b"\x89PNG\r\n\x1a\n\0\0\xff"),
}


class Mcp:
    """Speaks to /mcp as a host on the current protocol does."""

    def __init__(self, api):
        self.api = api

    def send(self, method, **params):
        meta = {
            "io.modelcontextprotocol/protocolVersion": MODERN,
            "io.modelcontextprotocol/clientInfo": {"name": "tests", "version": "1"},
            "io.modelcontextprotocol/clientCapabilities": {"extensions": {"io.modelcontextprotocol/skills": {}}},
        }
        headers = {"Accept": "application/json", "Mcp-Protocol-Version": MODERN, "Mcp-Method": method}
        if name := params.get("uri") or params.get("name"):
            headers["Mcp-Name"] = name
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params | {"_meta": meta}}
        return self.api.post("/mcp", request, headers=headers).json()

    def call(self, method, **params):
        answer = self.send(method, **params)
        assert "result" in answer, answer
        return answer["result"]

    def tool(self, name, fails=False, **arguments):
        """The text of the result."""
        result = self.call("tools/call", name=name, arguments=arguments)
        assert result.get("isError", False) == fails, result
        return "\n".join(part["text"] for part in result["content"])


@pytest.fixture
def mcp(editor):
    return Mcp(editor.api)


@pytest.fixture
def pack(editor):
    return editor.write(files=FILES)


@pytest.fixture
def feed(viewer):
    """The path under which a feed's two forms are served."""
    return urlsplit(viewer.api.post("/api/v1/feeds", {}).json()["url"]).path + "/.well-known"
