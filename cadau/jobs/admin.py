from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from cadau.jobs.actions import retry_job
from cadau.jobs.models import Job, Status
from cadau.workspaces.console import Console, column, operator_in


@admin.register(Job)
class Jobs(Console):
    """A job's arguments, progress, notes and result may quote a private conversation, so they stay out."""

    list_display = [
        "__str__",
        column("status", _("Status")),
        column("workspace", _("workspace")),
        column("user", _("Person")),
        column("attempt", _("Attempts")),
        column("created_at", _("created")),
        column("finished_at", _("Finished")),
    ]
    fields = readonly_fields = [*list_display[1:], column("request_id", _("Request id")), "cause"]
    list_filter = ["status", "workspace"]
    list_select_related = ["workspace", "user"]
    search_fields = ["task", "user__username", "=request_id"]
    actions = ["retry"]

    @admin.display(description=_("Why it failed"))
    def cause(self, job: Job) -> str:
        if job.status != Status.FAILED:
            return self.get_empty_value_display()
        return (
            " ".join(job.notes) if job.user_id is None else str(_("Only the person who started the job can read this."))
        )

    @admin.action(description=_("Retry"), permissions=["act"])
    def retry(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        self.for_each(request, jobs, lambda job: retry_job(actor=operator_in(job.workspace, request), job=job))
