"""What a process does in the background: the Celery worker, the leases of its jobs, and the chores."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, NoReturn

from django.db import close_old_connections, connections

from cadau.database import outage
from cadau.discovery import import_submodules
from cadau.installation import starting_alone
from cadau.jobs import broker, periodic, runner
from cadau.jobs.models import ACTIVE, Job
from cadau.workspaces.models.restore import Restore

logger = logging.getLogger(__name__)

CONCURRENCY = 8
GRACE_SECONDS = 10
TASK_PACKAGES = ("cadau.jobs.tasks", "skills.tasks", "conversations.tasks")

stopping = threading.Event()


class Signalled(threading.Event):
    """For the main thread to wait on. Only it runs signal handlers, and a signal to another thread does not wake it."""

    def wait(self, timeout: None = None) -> bool:  # type: ignore[override]
        while not self.is_set():
            time.sleep(0.1)
        return True


class Worker:
    def __init__(self) -> None:
        self.celery: Any = None
        # Set while a call to `work` waits for a thread, so that a busy worker does not pile them up.
        self.called = threading.Event()

    def run(self) -> None:
        app = broker.celery_app()

        @app.task(name=broker.TASK)
        def work() -> None:
            self.work()

        broker.has_own_worker.set()
        _repeat_all({self.sweep: 1, runner.renew_leases: 3} | periodic.chores)
        # Celery gives up on a broker error that it does not expect, such as a wrong password.
        while not stopping.is_set():
            self.celery = app.WorkController(pool_cls="threads", concurrency=CONCURRENCY)
            self.called.clear()
            self.celery.start()
            self.celery = None
            stopping.wait(5)

    def sweep(self) -> None:
        """Find the jobs whose message was lost or whose worker died. This needs no broker, which may be down."""
        if Job.objects.filter(status__in=ACTIVE).exists():
            self._call_a_thread()

    def work(self) -> None:
        self.called.clear()
        _guarded(self._drain)

    def _drain(self) -> None:
        while not stopping.is_set() and (run := runner.claim()):
            self._call_a_thread()
            run.execute()
            close_old_connections()

    def _call_a_thread(self) -> None:
        if self.celery and not self.called.is_set():
            self.called.set()
            self.celery.pool.apply_async(self.work, callback=lambda _result: None)


def start(*, jobs: bool = True) -> None:
    for package in TASK_PACKAGES:
        import_submodules(package)
    restores = _restores()
    connections.close_all()

    def start_afresh_after_a_restore() -> None:
        """Whatever this process has cached or buffered, its secret key included, belongs to data that is gone."""
        if _restores() != restores:
            logger.info("A backup was restored. Starting afresh.")
            # The restore holds this lock until it has put the key in place.
            with starting_alone():
                os.execv(sys.executable, sys.orig_argv)

    _repeat_all({start_afresh_after_a_restore: 1} | periodic.flushes)
    if jobs:
        threading.Thread(target=Worker().run, name="celery", daemon=True).start()


def warm_up() -> None:
    for chore in periodic.warm_ups:
        threading.Thread(target=_repeat, args=(chore, 5, 0), name=chore.__name__, daemon=True).start()


def stop(*, busy: Callable[[], Any] = bool) -> NoReturn:
    """End the process, after a grace for its jobs and whatever else is `busy`. Unfinished jobs go to other workers."""
    stopping.set()
    deadline = time.monotonic() + GRACE_SECONDS
    while (runner.running or busy()) and time.monotonic() < deadline:
        time.sleep(0.05)
    for last_act in [*(run.hand_back for run in runner.running.copy()), *periodic.flushes]:
        _guarded(last_act)
    logger.info("Stopped.")
    # A thread that waits on the model cannot be interrupted, and Python would wait for it.
    os._exit(0)


def _restores() -> set[Any]:
    return set(Restore.objects.values_list("pk", flat=True))


def _repeat_all(chores: dict[periodic.Chore, float]) -> None:
    for chore, seconds in chores.items():
        threading.Thread(target=_repeat, args=(chore, seconds), name=chore.__name__, daemon=True).start()


def _repeat(chore: periodic.Chore, seconds: float, delay: float = 5) -> None:
    # The first round waits a moment, so that it does not slow the start.
    time.sleep(min(seconds, delay))
    while True:
        _guarded(chore)
        time.sleep(seconds)


def _guarded(chore: periodic.Chore) -> None:
    try:
        chore()
    except Exception as error:
        if cause := outage(error):
            logger.error("%s must wait. %s", chore.__name__, cause)
        else:
            logger.exception("%s failed.", chore.__name__)
    finally:
        close_old_connections()
