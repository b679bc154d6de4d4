"""Running one job: claim it, keep its lease, and finish it exactly once."""

import logging
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cached_property
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone, translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from audit.record import current_request_id
from cadau.database import outage
from cadau.errors import Fault, Forbidden, Refused
from cadau.jobs.models import Job, Status
from cadau.workspaces.access import Actor, Door, actor_for_member

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=15)
MAX_ATTEMPTS = 5
# No one task may take all of a worker's threads, or a deposit would wait behind a thousand imported skills.
MAX_RUNS_OF_A_TASK = 6
running: set["Run"] = set()
_claiming = threading.Lock()


class Superseded(Exception):
    """The lease ran out and another attempt owns the job."""


class Run:
    """One attempt at a job, handed to its task."""

    def __init__(self, job: Job) -> None:
        self.job = job

    @cached_property
    def actor(self) -> Actor:
        """Whoever asked for the job, with the rights that they have now."""
        job = self.job
        if job.user is None:
            return Actor.system(job.workspace)
        if not job.user.is_active:
            raise Forbidden(_("The account that started this job is disabled."))
        if job.door == Door.ADMIN:
            return Actor.operator(job.user, job.workspace)
        return actor_for_member(job.user, job.workspace.slug, job.door)

    def report(self, progress: str) -> None:
        self._own_row().update(progress=progress)

    def renew(self) -> None:
        self._own_row().update(due_at=Now() + LEASE)

    def hand_back(self) -> None:
        """Let another worker start it at once. A shutdown is not the job's fault, so the attempt does not count."""
        self._own_row().update(status=Status.QUEUED, progress="", attempt=self.job.attempt - 1)

    @contextmanager
    def finishing(self) -> Iterator[Job]:
        """The task's writes and the job's end as one transaction, so that a crash can neither lose nor double them.

        Set `skill_id`, `drafted_by`, `notes` and `result` on the job that it yields.
        """
        job = self.job
        with transaction.atomic():
            if not self._end(Status.DONE):
                raise Superseded
            yield job
            job.save(update_fields=["skill_id", "drafted_by", "notes", "result"])
        job.status = Status.DONE

    def execute(self) -> None:
        previous = current_request_id.set(self.job.request_id)
        try:
            with translation.override(self.job.language):
                self._attempt()
        finally:
            current_request_id.reset(previous)
            running.discard(self)

    def _attempt(self) -> None:
        job = self.job
        try:
            if job.attempt > MAX_ATTEMPTS:
                raise Refused(_("The job was interrupted %(count)d times.") % {"count": MAX_ATTEMPTS})
            import_string(job.task)(self, **job.arguments)
            if job.status == Status.RUNNING:
                with self.finishing():
                    pass
            logger.info("Job %d (%s) is done.", job.pk, job.task)
        except Superseded:
            logger.warning("Job %d was taken over by another worker.", job.pk)
        except Refused as refusal:
            logger.info("Job %d (%s) was refused: %s.", job.pk, job.task, type(refusal).__name__)
            self._end(Status.FAILED, notes=[str(refusal)])
        except Exception as error:
            if cause := outage(error):
                logger.error("Job %d runs again when its lease ends. %s", job.pk, cause)
            else:
                logger.exception("Job %d failed.", job.pk)
                self._end(Status.FAILED, notes=[str(Fault())])

    def _own_row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, status=Status.RUNNING)

    def _end(self, status: Status, **fields: Any) -> bool:
        return bool(self._own_row().update(status=status, progress="", finished_at=timezone.now(), **fields))


def claim(**which: Any) -> Run | None:
    """Take the oldest job whose worker has died, or else the oldest that waits."""
    with _claiming:
        mine = [run.job for run in running.copy()]
        crowded = [task for task, count in Counter(job.task for job in mine).items() if count >= MAX_RUNS_OF_A_TASK]
        # A lease of this process's own can run out while a long write holds the database.
        abandoned = Q(status=Status.RUNNING, due_at__lt=Now()) & ~Q(pk__in=[job.pk for job in mine])
        for state in (abandoned, Q(status=Status.QUEUED) & ~Q(task__in=crowded)):
            free = Job.objects.filter(state, **which)
            while job := free.select_related("workspace", "user").order_by("pk").first():
                unchanged = free.filter(pk=job.pk, attempt=job.attempt)
                job.status, job.attempt = Status.RUNNING, job.attempt + 1
                if unchanged.update(status=job.status, attempt=job.attempt, due_at=Now() + LEASE):
                    running.add(run := Run(job))
                    return run
    return None


def run_job(job_id: int) -> None:
    """Run the job unless it has ended or another worker holds it."""
    if run := claim(pk=job_id):
        run.execute()


def renew_leases() -> None:
    for run in running.copy():
        run.renew()
