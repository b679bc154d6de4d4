from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore

from cadau.jobs.models import Job
from cadau.jobs.periodic import every
from cadau.jobs.retention import delete_older


@every(seconds=3600)
def forget_old_jobs_and_sessions() -> None:
    delete_older(Job.objects.all(), "finished_at", days=settings.CADAU_KEEP_JOBS_DAYS)
    SessionStore.clear_expired()
