"""The guides' examples run, and print what the guides say."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


def blocks(guide, language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```$", (DOCS / guide).read_text(), re.DOTALL | re.MULTILINE))


@pytest.mark.clients
def test_the_examples_print_what_is_shown(start_cadau, model):
    server = start_cadau(**model.environment)
    environment = server.environment | {"CADAU_URL": server.url, "CADAU_TOKEN": server.bootstrap().token}
    for guide in ("gateway.md", "api.md"):
        command = [sys.executable, "-c", blocks(guide, "python")]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
        assert done.stdout, done.stderr
        assert (done.stdout, done.stderr) == (blocks(guide, "text"), "")
