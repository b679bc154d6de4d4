"""Time recall over HTTP beside a skill's detail: `python -m tests.benchmarks.recall FOLDER`.

FOLDER holds labelled sets, as docs/recall.md describes. Their skills are repeated under new names to fill a workspace.
"""

import gzip
import json
import random
import sys
import tempfile
import time
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

from skills.pack.document import Document
from skills.pack.export import render
from tests.live import LiveCadau
from tests.packs.builders import zip_of

SIZES = (10, 1000, 10_000)
BATCH = 500
LONG = 100_000


def rows(folder, pattern):
    found = []
    for path in sorted(folder.glob(pattern)):
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        found += map(json.loads, data.splitlines())
    random.Random(0).shuffle(found)
    return found


def add(api, skills, numbers):
    files = {}
    for number in numbers:
        skill = skills[number % len(skills)]
        document = Document(f"{skill['name'][:50]} {number}", skill["description"], skill.get("body") or "1. Proceed.")
        files[f"skill-{number}/SKILL.md"] = render(document, f"skill-{number}")
    answer = api.post("skills/import", files={"file": ("skills.zip", zip_of(files))}, timeout=600).json()
    assert not answer["refused"], answer["refused"]
    return [skill["id"] for skill in answer["skills"]]


def report(api, ids, messages):
    # A fuller client would add its own time to both requests, and flatter their ratio.
    connection = HTTPConnection(api.base_url.host, api.base_url.port)
    headers = {"Authorization": f"Bearer {api.token}", "Content-Type": "application/json"}

    def milliseconds(method, path, body=None):
        start = time.perf_counter()
        connection.request(method, f"/api/v1/{path}", body, headers)
        response = connection.getresponse()
        answer = response.read()
        assert response.status == 200, answer
        return 1000 * (time.perf_counter() - start)

    def recall(message):
        return milliseconds("POST", "recall", json.dumps({"message": message}).encode())

    first = recall("hello")
    # In turn, so that whatever else the machine does slows both alike.
    pairs = [(milliseconds("GET", f"skills/{random.choice(ids)}"), recall(message)) for message in messages[:500]]
    detail, usual = map(median, zip(*pairs, strict=True))
    long = median(recall(("\n".join(messages[at:]) * 100)[:LONG]) for at in range(21))
    api.patch(f"skills/{ids[0]}", json={"description": f"Use when: “size {len(ids)}”."}).raise_for_status()
    print(
        f"{len(ids):6} skills: detail {detail:.1f} ms, recall {usual:.1f} ms ({usual / detail:.1f}x),"
        f" {LONG:,} characters {long:.1f} ms ({long / detail:.0f}x), after an edit {recall(messages[0]):.1f} ms,"
        f" after the import {first:.0f} ms",
        flush=True,
    )


def main(folder):
    skills = rows(folder, "*/skills.jsonl*")
    messages = [row["message"] for row in rows(folder, "*/messages.jsonl")]
    with tempfile.TemporaryDirectory() as scratch:
        server = LiveCadau(scratch).start()
        try:
            api, ids = server.bootstrap(), []
            for size in SIZES:
                for start in range(len(ids), size, BATCH):
                    ids += add(api, skills, range(start, min(start + BATCH, size)))
                report(api, ids, messages)
        finally:
            server.kill()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
