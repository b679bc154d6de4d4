from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from cadau.errors import or_not_found
from cadau.jobs.models import Job
from cadau.workspaces.access import Actor


def jobs_for(actor: Actor) -> QuerySet[Job]:
    """One's own jobs and Cadau's. Another person's notes may quote their private conversation."""
    return Job.objects.filter(Q(user=actor.user) | Q(user=None), workspace=actor.workspace).order_by("-pk")


def get_job(actor: Actor, job_id: int) -> Job:
    return or_not_found(jobs_for(actor).filter(pk=job_id).first(), _("There is no such job."))
