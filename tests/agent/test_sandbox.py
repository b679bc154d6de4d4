import pytest

from cadau.errors import Unavailable
from conversations.agent import sandbox
from conversations.agent.sandbox import MIB, Limits
from tests.agent.web_server import WebServer


def python(code, *arguments, **options):
    return sandbox.run("scripts/job.py", arguments, pack={"scripts/job.py": code.encode()}, **options)


def test_without_a_sandbox_a_script_is_refused_and_never_run(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Unavailable, match="bubblewrap"):
        python(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert not (tmp_path / "ran").exists()


@pytest.mark.agent
class TestInBubblewrap:
    def test_a_script_gets_arguments_input_and_attachments_and_its_files_come_back(self):
        code = "import sys; print(sys.argv[1:], input()); open('汇总.csv', 'w').write(open('/input/a.txt').read())"
        outcome = python(code, "$HOME; id", stdin="typed", inputs={"a.txt": b"1,2"})
        assert outcome == sandbox.Outcome(0, b"['$HOME; id'] typed\n", "", {"汇总.csv": b"1,2"})

    @pytest.mark.parametrize(("path", "start"), [("scripts/a.sh", b"\xef\xbb\xbf"), ("scripts/a", b"#!/bin/sh\r\n")])
    def test_a_script_that_was_saved_on_windows_runs(self, path, start):
        outcome = sandbox.run(path, pack={path: start + b"if true; then\r\n  echo yes\r\nfi\r\n"})
        assert (outcome.exit_code, outcome.output) == (0, b"yes\n")

    def test_a_failing_script_gives_its_code_and_error(self):
        outcome = sandbox.run("scripts/a.sh", pack={"scripts/a.sh": b"echo no >&2; exit 3"})
        assert (outcome.exit_code, outcome.output) == (3, b"no\n")

    def test_a_script_cannot_read_the_servers_files_or_environment(self, tmp_path, monkeypatch):
        monkeypatch.setenv("CADAU_EXAMPLE", "private")
        (tmp_path / "key").write_text("private")
        outcome = python(f"import os; print(os.environ); open({str(tmp_path / 'key')!r})")
        assert b"FileNotFoundError" in outcome.output
        assert b"private" not in outcome.output

    @pytest.mark.parametrize("path", ["/skill/scripts/job.py", "/input/new", "/new"])
    def test_only_scratch_space_can_be_written(self, path):
        assert b"Read-only file system" in python(f"open({path!r}, 'w')").output

    def test_a_script_cannot_reach_a_loopback_server(self):
        with WebServer() as server:
            outcome = python(f"import urllib.request; urllib.request.urlopen({server.url!r})")
        assert (outcome.exit_code, server.heard) == (1, [])

    def test_a_script_does_not_outlive_its_limit(self):
        outcome = python("import time; print('begun'); time.sleep(60)", limits=Limits(seconds=1))
        assert (outcome.stopped, outcome.output) == ("The script was stopped after 1 seconds.", b"begun\n")

    def test_a_child_left_behind_ends_with_the_script(self):
        outcome = sandbox.run("a.sh", pack={"a.sh": b"sleep 60 & echo done"})
        assert (outcome.exit_code, outcome.stopped) == (0, "")

    def test_memory_is_limited_for_one_process_and_for_all_together(self):
        limits = Limits(memory_bytes=100 * MIB)
        assert b"MemoryError" in python("bytearray(200_000_000)", limits=limits).output
        code = "import os, time; os.fork(); os.fork(); kept = b'x' * 50_000_000; time.sleep(20)"
        assert "memory" in python(code, limits=limits).stopped

    def test_processes_are_limited(self):
        code = "import subprocess; [subprocess.Popen(['sleep', '5']) for _ in range(30)]"
        assert b"BlockingIOError" in python(code, limits=Limits(processes=10)).output

    def test_output_and_scratch_space_are_limited(self):
        assert "too much" in python("while True: print('x' * 1000)").stopped
        code = "for name in 'abc': open(name, 'wb').write(bytes(600_000))"
        assert b"No space left" in python(code, limits=Limits(scratch_bytes=MIB)).output

    def test_a_link_is_not_followed_out_of_the_sandbox(self, tmp_path):
        (tmp_path / "key").write_text("private")
        assert python(f"import os; os.symlink({str(tmp_path / 'key')!r}, 'link')").files == {}
