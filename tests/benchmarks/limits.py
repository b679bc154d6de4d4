"""Time the refusal at each import limit, with the server's memory capped: `python -m tests.benchmarks.limits`."""

import re
import resource
import tempfile
import time
from pathlib import Path

from skills.pack.limits import MIB
from tests.live import LiveCadau
from tests.packs.builders import skill_md, zip_of

HEADROOM = 128 * MIB
MAIN = {"SKILL.md": skill_md()}


def uploads():
    aliases = "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}]\n" for n in range(30))
    yield "SKILL.md", skill_md(body="a" * MIB)
    yield "SKILL.md in a zip", zip_of({"SKILL.md": skill_md(body="a" * 100 * MIB)})
    yield "description", skill_md(description="a" * 4097)
    yield "name", skill_md("a" * 201)
    yield "YAML aliases", skill_md(more=f"k0: &k0 [a]\n{aliases}")
    yield "YAML depth", skill_md(more=f"k: {'[' * 500_000}\n")
    yield "YAML values", skill_md(more=f"k: [{'a,' * 400_000}]\n")
    yield "files", zip_of(MAIN | {f"f{n}": "" for n in range(5001)})
    yield "files, at most", zip_of(MAIN | {f"f{n}": "" for n in range(49_999)})
    yield "entries", zip_of(MAIN | {f"f{n}": "" for n in range(200_000)})
    yield "one file", zip_of(MAIN | {"big.bin": bytes(50 * MIB + 1)})
    yield "unpacked", zip_of(MAIN | dict.fromkeys((f"part{n}" for n in range(20)), bytes(49 * MIB)))
    yield "escaping path", zip_of(MAIN | {"../../x": ""})


def main():
    with tempfile.TemporaryDirectory() as scratch:
        server = LiveCadau(scratch).start()
        try:
            api = server.bootstrap()
            api.post("skills/import", files={"file": ("SKILL.md", skill_md())}).raise_for_status()
            status = Path(f"/proc/{server.process.pid}/status")
            cap = int(re.search(r"VmData:\s*(\d+)", status.read_text())[1]) * 1024 + HEADROOM
            resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, cap))
            for label, data in uploads():
                start = time.perf_counter()
                answer = api.post("skills/import", files={"file": ("pack", data)})
                assert answer.status_code == 400, (label, answer.text[:200])
                print(f"{label:18} {time.perf_counter() - start:5.2f} s  {answer.json()['detail']}")
            print(re.search(r"VmHWM.*", status.read_text())[0])
        finally:
            server.kill()


if __name__ == "__main__":
    main()
