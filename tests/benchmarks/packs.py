"""Time the import and export of 1,000 real skills: `python -m tests.benchmarks.packs FOLDER`.

FOLDER is searched for SKILL.md files. Each is imported alone in its folder; with fewer than 1,000, some are used twice.
"""

import re
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from cadau.errors import Refused
from skills.pack.document import parse
from skills.pack.text import decode
from tests.live import LiveCadau
from tests.packs.builders import zip_of

SKILLS = 1000


def documents(folder):
    for path in sorted(folder.rglob("SKILL.md")):
        try:
            parse(text := decode(path.read_bytes()), "skill")
        except Refused:
            continue
        yield text


def processor_seconds(server):
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / 100


@contextmanager
def timed(label, server):
    start, used = time.perf_counter(), processor_seconds(server)
    yield
    print(f"{label:16} {time.perf_counter() - start:5.1f} s, processor {processor_seconds(server) - used:5.1f} s")


def main(folder):
    texts = enumerate(islice(cycle(documents(folder)), SKILLS))
    # A remark at the end makes a document that is used twice a skill of its own.
    data = zip_of({f"skill-{number}/SKILL.md": f"{text}\n<!-- {number} -->\n" for number, text in texts})
    with tempfile.TemporaryDirectory() as scratch:
        server = LiveCadau(scratch).start()
        try:
            api = server.bootstrap()
            for label, outcome in (("import", "created"), ("import again", "unchanged")):
                with timed(label, server):
                    answer = api.post("skills/import", files={"file": ("skills.zip", data)}, timeout=600).json()
                assert [skill["outcome"] for skill in answer["skills"]] == [outcome] * SKILLS, answer["refused"]
            with timed("export", server):
                api.get("skills/export").raise_for_status()
            print(re.search(r"VmHWM.*", Path(f"/proc/{server.process.pid}/status").read_text())[0])
        finally:
            server.kill()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
