"""Running one job: claim it, keep its lease, and finish it exactly once."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import cached_property
from typing import Any

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone, translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from audit.record import current_request_id
from cadau.errors import Forbidden, Refused
from cadau.jobs.models import Job, Status
from cadau.workspaces.access import Actor, Door, actor_for_member

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=15)
MAX_ATTEMPTS = 5
_running: set["Run"] = set()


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
        self._own_row().update(due_at=timezone.now() + LEASE)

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
        job = self.job
        try:
            if job.attempt > MAX_ATTEMPTS:
                raise Refused(_("The job was interrupted %(count)d times.") % {"count": MAX_ATTEMPTS})
            import_string(job.task)(self, **job.arguments)
            if job.status == Status.RUNNING:
                with self.finishing():
                    pass
        except Superseded:
            logger.warning("Job %d was taken over by another worker.", job.pk)
        except Refused as refusal:
            self._end(Status.FAILED, notes=[str(refusal)])
        except (OperationalError, InterfaceError):
            logger.exception("Job %d lost the database; it runs again when its lease ends.", job.pk)
        except Exception:
            logger.exception("Job %d failed.", job.pk)
            self._end(Status.FAILED, notes=[_("Something went wrong on the server. Its log has the details.")])

    def _own_row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, status=Status.RUNNING)

    def _end(self, status: Status, **fields: Any) -> bool:
        return bool(self._own_row().update(status=status, progress="", finished_at=timezone.now(), **fields))


def run_job(job_id: int) -> None:
    """Run the job unless it has ended or another worker holds it."""
    now = timezone.now()
    free = Job.objects.filter(Q(status=Status.QUEUED) | Q(status=Status.RUNNING, due_at__lt=now), pk=job_id)
    job = free.select_related("workspace", "user").first()
    if job is None:
        return
    if not free.filter(attempt=job.attempt).update(status=Status.RUNNING, attempt=job.attempt + 1, due_at=now + LEASE):
        return
    job.status, job.attempt = Status.RUNNING, job.attempt + 1
    run = Run(job)
    _running.add(run)
    previous = current_request_id.set(job.request_id)
    try:
        with translation.override(job.language):
            run.execute()
    finally:
        current_request_id.reset(previous)
        _running.discard(run)


def renew_leases() -> None:
    for run in list(_running):
        with suppress(OperationalError):
            run.renew()
