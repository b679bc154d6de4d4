"""The Celery worker, with the threads that sweep for forgotten jobs, renew leases and do chores."""

import logging
import threading
import time
from datetime import timedelta
from typing import Any

from django.db import close_old_connections
from django.utils import timezone

from cadau.discovery import import_submodules
from cadau.jobs import broker, periodic, runner
from cadau.jobs.models import ACTIVE, Job, Status

logger = logging.getLogger(__name__)

CONCURRENCY = 8
REMIND_AFTER = timedelta(seconds=10)
TASK_PACKAGES = ("skills.tasks", "conversations.tasks")


def sweep() -> None:
    """Wake a worker for each job whose message was lost or whose worker died."""
    now = timezone.now()
    due = list(Job.objects.filter(status__in=ACTIVE, due_at__lt=now).order_by("pk").values_list("pk", flat=True)[:200])
    if due:
        Job.objects.filter(pk__in=due, status=Status.QUEUED).update(due_at=now + REMIND_AFTER)
    for job_id in due:
        broker.wake(job_id)


def build_worker() -> Any:
    app = broker.celery_app()
    app.task(name=broker.TASK)(_run)
    for package in TASK_PACKAGES:
        import_submodules(package)
    worker = app.WorkController(pool_cls="threads", concurrency=CONCURRENCY)
    broker.has_own_worker.set()
    for chore, seconds in ({sweep: 1, runner.renew_leases: 4} | periodic.chores).items():
        threading.Thread(target=_repeat, args=(chore, seconds), name=chore.__name__, daemon=True).start()
    return worker


def start_in_process() -> None:
    threading.Thread(target=lambda: build_worker().start(), name="celery", daemon=True).start()


def _run(job_id: int) -> None:
    close_old_connections()
    runner.run_job(job_id)


def _repeat(chore: periodic.Chore, seconds: float) -> None:
    while True:
        try:
            close_old_connections()
            chore()
        except Exception:
            logger.exception("The chore %s failed.", chore.__name__)
        time.sleep(seconds)
