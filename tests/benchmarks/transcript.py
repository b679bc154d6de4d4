"""Time a 50 MB Claude Code log through import and deposit: `python -m tests.benchmarks.transcript [MEGABYTES]`."""

import json
import sys
import sysconfig
import tempfile
import time
from itertools import cycle
from pathlib import Path

from tests.deposit.talk import RESTOCK, calls, claude_code_log, says, shell, user
from tests.live import LiveCadau, wait_for

CORRECTION = "No, that is wrong. Never order on a Sunday."


def log_of(megabytes):
    """A coding session that reads Python's own library, with one correction in its middle."""
    files = cycle(sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")))
    turns, size = [], 0
    while size < megabytes * 10**6:
        path = next(files)
        text = path.read_text(encoding="utf-8", errors="replace")[:12_000]
        turns += calls("Read", {"file_path": path.name}, text) + shell(f"pytest -k {path.stem}", f"{size} passed")
        if len(turns) % 10 == 0:
            turns += says(f"{path.name} is fine.") + user(f"Go on from {path.name}, in batch {len(turns)}.")
        size += len(json.dumps(text)) + 900
    middle = next(at for at in range(len(turns) // 2, len(turns)) if turns[at]["role"] == "assistant")
    messages = [*RESTOCK, *turns[:middle], *user(CORRECTION), *turns[middle:]]
    return "\n".join(map(json.dumps, claude_code_log(messages))).encode()


def peak_megabytes(server):
    """Of the server's largest process."""
    pids = [server.process.pid]
    for pid in pids:
        pids += [child for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()]
    statuses = [Path(f"/proc/{pid}/status").read_text() for pid in pids]
    return max(int(status.partition("VmHWM:")[2].split()[0]) for status in statuses) // 1024


def main(megabytes):
    log = log_of(megabytes)
    with tempfile.TemporaryDirectory() as folder:
        server = LiveCadau(folder).start()
        try:
            api, start = server.bootstrap(), time.monotonic()
            answer = api.post("conversations/import", files={"file": ("session.jsonl", log)}, timeout=600)
            print(f"import {len(log) / 10**6:.0f} MB: {time.monotonic() - start:.1f} s, {peak_megabytes(server)} MB")
            start = time.monotonic()
            job = api.post(f"conversations/{answer.json()['conversations'][0]['id']}/deposit").json()
            wait_for(lambda: api.get(f"jobs/{job['id']}").json()["status"] in ("done", "failed"), 600)
            print(f"deposit: {time.monotonic() - start:.1f} s, {peak_megabytes(server)} MB")
            job = api.get(f"jobs/{job['id']}").json()
            skill = api.get(f"skills/{job['skill_id']}").json()
            assert "Never order on a Sunday" in skill["body_markdown"]
        finally:
            server.kill()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50)
