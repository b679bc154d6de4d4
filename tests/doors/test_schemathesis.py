"""Generated requests, valid and not, for every operation. None may get a 500 or an answer that the schema denies."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from skills.pack.document import Document
from skills.pack.export import export_files, zip_files
from tests.conftest import BODY, NOTES
from tests.doors.conftest import FILES
from tests.doors.test_propose import NEW

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "unsupported_method",
    "ignored_auth",
]
# Most generated ids name nothing, so most requests take ones that do.
CONFIGURATION = """
[dictionaries.ids]
values = [1, 2, 3, 4, 5, 6]

[dictionaries.paths]
values = ["scripts/book.py", "assets/seal.png", "SKILL.md", "notes.md"]

[dictionaries.names]
values = ["LEDGER_TOKEN", "MAIL_KEY"]

[parameters]
"path.file_path" = { dictionary = "paths", probability = 0.7 }
"path.name" = { dictionary = "names", probability = 0.7 }
"""


def _stock(api):
    """Give the ids something to name: skills with versions, files and tests, conversations, jobs and proposals."""
    pack = zip_files(export_files(Document("发票识别入账", NOTES, BODY), "invoices", FILES))
    (skill,) = api.post("skills/import", files={"file": ("pack.zip", pack)}).json()["skills"]
    api.patch(f"skills/{skill['id']}", json={"body_markdown": "1. 核对税号。"}).raise_for_status()
    api.post("agents", json={"name": "Clerk"}).raise_for_status()
    for number in range(4):
        api.post(f"skills/{skill['id']}/tests", json={"message": f"发票 {number}", "should_recall": True})
        turns = [{"role": "user", "content": f"Restart pool {number}"}, {"role": "assistant", "content": "Run `up`."}]
        conversation = api.post("conversations", json={"messages": turns}).json()
        api.post(f"conversations/{conversation['id']}/deposit", json={"preview": number > 1}).raise_for_status()
        api.post(f"conversations/{conversation['id']}/messages", json={"content": "Thanks"}).raise_for_status()
        arguments = {"skill_md": NEW.replace("staging", f"pool {number}")}
        call = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": "propose_skill", "arguments": arguments},
        }
        api.post(api.base_url.join("/mcp"), json=call).raise_for_status()


@pytest.mark.clients
def test_no_answer_is_a_fault_or_contradicts_the_schema(start_cadau, model, tmp_path):
    server = start_cadau(**model.environment)
    api = server.bootstrap()
    _stock(api)
    names = set(re.findall(r"\{(\w+_id|number)\}", " ".join(api.get("openapi.json").json()["paths"])))
    bindings = [f'"path.{name}" = {{ dictionary = "ids", probability = 0.7 }}' for name in sorted(names)]
    (tmp_path / "schemathesis.toml").write_text(CONFIGURATION + "\n".join(bindings))
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/api/v1/openapi.json"]
    command += ["--header", f"Authorization: Bearer {api.token}", "--checks", ",".join(CHECKS)]
    command += ["--seed", os.environ.get("FUZZ_SEED", "1"), "--max-examples", os.environ.get("FUZZ_EXAMPLES", "10")]
    # Those checks judge the generator's own pace and yield, not the API.
    command += ["--suppress-health-check", "all"]
    # Deleting comes last, or little would be left for the other operations.
    for choice in ("--exclude-method", "--include-method"):
        done = subprocess.run([*command, choice, "DELETE"], cwd=tmp_path, capture_output=True, text=True)
        print(done.stdout[-20_000:], done.stderr)
        assert done.returncode == 0
