import re
from urllib.parse import urlsplit

import pytest
from django.contrib.staticfiles import finders
from django.core.management import call_command


@pytest.fixture
def operations(client):
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    return {operation["operationId"]: operation for methods in paths.values() for operation in methods.values()}


def test_the_schema_is_valid_and_leaves_nothing_to_guess(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "operationId: list_skills" in (tmp_path / "schema.yaml").read_text()


def test_every_operation_needs_a_token_and_describes_its_problems(operations):
    for operation in operations.values():
        assert operation["security"] == [{"token": []}]
        assert {"400", "401", "403", "404", "429"} <= operation["responses"].keys()


def test_a_write_to_a_skill_may_be_held_for_review(operations):
    for name in ("create_skill", "update_skill", "roll_back_skill"):
        assert operations[name]["responses"]["202"] == {"$ref": "#/components/responses/Held"}
    assert "202" not in operations["get_skill"]["responses"]


def test_the_docs_page_loads_only_files_that_cadau_serves(client):
    page = client.get("/api/v1/docs")
    addresses = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert addresses
    assert all(finders.find(urlsplit(address).path.removeprefix("/static/")) for address in addresses)
    assert "unsafe" not in page["Content-Security-Policy"]
