import os
import signal
import sys
from pathlib import Path

import pytest

from tests.live import LiveCadau


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux lets a signal name a thread.")
@pytest.mark.parametrize("command", ["serve", "worker"])
def test_it_stops_whichever_thread_the_signal_reaches(tmp_path, command):
    cadau = LiveCadau(tmp_path)
    try:
        cadau.start() if command == "serve" else cadau.launch("worker").wait()
        threads = [int(task.name) for task in Path(f"/proc/{cadau.process.pid}/task").iterdir()]
        # The second oldest lives as long as the process.
        os.kill(threads[1], signal.SIGTERM)
        assert cadau.process.wait(60) == 0
    finally:
        cadau.kill()
