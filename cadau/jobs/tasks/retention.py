from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore

from cadau.jobs.models import Job
from cadau.jobs.periodic import every
from cadau.jobs.retention import delete_older
from cadau.workspaces.models.invitation import Invitation
from cadau.workspaces.models.notice import Notice


@every(seconds=3600)
def forget_old_jobs_and_sessions() -> None:
    delete_older(Job.objects.all(), "finished_at", days=settings.CADAU_KEEP_JOBS_DAYS)
    SessionStore.clear_expired()


@every(seconds=3600)
def forget_old_notices_and_invitations() -> None:
    delete_older(Notice.objects.all(), "created_at", days=90)
    delete_older(Invitation.objects.all(), "expires_at", days=1)
