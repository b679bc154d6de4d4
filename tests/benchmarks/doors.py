"""Time the gateway, MCP and a feed on real skills: `python -m tests.benchmarks.doors FOLDER [SKILLS]`.

FOLDER is searched for SKILL.md files, of which SKILLS (500) are imported. The selector is off.
"""

import http.client
import json
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path

from tests.benchmarks.packs import documents, timed
from tests.doors.skills_cli import SkillsCli
from tests.live import LiveCadau, wait_for
from tests.model_server import ModelServer
from tests.packs.builders import zip_of

ROUNDS = 300
TOOL_TURN = [{"role": "assistant", "content": "Looking."}, {"role": "tool", "tool_call_id": "1", "content": "Done"}]


class Caller:
    """One kept-alive connection, with as little client as there can be."""

    def __init__(self, port, token):
        self.connection = http.client.HTTPConnection("127.0.0.1", port)
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json", "Accept": "*/*"}

    def milliseconds(self, path, body=None):
        """Until the first token of a stream, or the whole of any other answer."""
        data, start = body and json.dumps(body).encode(), time.perf_counter()
        self.connection.request("POST" if body else "GET", path, data, self.headers)
        self.answer = self.connection.getresponse()
        assert self.answer.status == 200, self.answer.read()
        while (line := self.answer.readline()) and b'"content": "OK"' not in line:
            pass
        took = time.perf_counter() - start
        self.answer.read()
        # So that what the server does after an answer is not charged to the next request.
        time.sleep(0.005)
        return took * 1000


def time_requests(server, model, api, skills):
    """The kinds of request take turns, so that all meet the same load on the machine."""
    cadau, direct = Caller(server.port, api.token), Caller(model.server_port, "")
    times, given = defaultdict(list), 0
    for skill in islice(cycle(skills), ROUNDS):
        message = skill["description"][:80]
        chat = {"stream": True, "messages": [{"role": "user", "content": message}]}
        call = {"name": "recall_skills", "arguments": {"message": message}}
        times["skill detail"].append(cadau.milliseconds(f"/api/v1/skills/{skill['id']}"))
        model_alone = direct.milliseconds("/v1/chat/completions", chat)
        times["gateway adds, new round"].append(cadau.milliseconds("/v1/chat/completions", chat) - model_alone)
        given += bool(cadau.answer.headers["X-Cadau-Skills"])
        chat["messages"] += TOOL_TURN
        times["gateway adds, tool result"].append(cadau.milliseconds("/v1/chat/completions", chat) - model_alone)
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        times["MCP recall_skills"].append(cadau.milliseconds("/mcp", request))
    detail = statistics.median(times["skill detail"])
    for label, taken in times.items():
        print(f"{label:26} {statistics.median(taken):6.2f} ms, {statistics.median(taken) / detail:4.1f} x detail")
    print(f"{given} of {ROUNDS} rounds were given a skill")


def time_feed(server, api, cli):
    """The client gives up on a feed whose indexes take 10 seconds."""
    url = api.post("feeds", json={}).json()["url"]
    with timed("first indexes", server):
        listed = api.get(f"{url}/.well-known/agent-skills/index.json").json()["skills"]
        api.get(f"{url}/.well-known/skills/index.json").raise_for_status()
    with timed("npx skills add", server):
        cli.add(url)
    print(f"{len(list(cli.installed.glob('*/SKILL.md')))} of {len(listed)} skills were installed")


def main(folder, count=500):
    texts = enumerate(islice(cycle(documents(Path(folder))), int(count)))
    data = zip_of({f"skill-{number}/SKILL.md": f"{text}\n<!-- {number} -->\n" for number, text in texts})
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as model:
        # The rate limit stays on, since it costs time, but out of reach.
        settings = {"CADAU_SELECTOR_SECONDS": "0", "CADAU_MODEL_CALLS_PER_MINUTE": "1000000"}
        server, cli = LiveCadau(scratch, **model.environment, **settings).start(), SkillsCli(scratch)
        try:
            api = server.bootstrap()
            skills = api.post("skills/import", files={"file": ("skills.zip", data)}, timeout=600).json()["skills"]
            wait_for(lambda: not api.get("jobs?active=true").json()["results"], 600)
            time_feed(server, api, cli)
            time_requests(server, model, api, [skill for skill in skills if skill["description"]])
        finally:
            server.kill()


if __name__ == "__main__":
    main(*sys.argv[1:])
