from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cadau.workspaces.models.workspace import Workspace


class Status(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")


ACTIVE = (Status.QUEUED, Status.RUNNING)


class Job(models.Model):
    """The row is the truth; a broker message only wakes a worker to look at it."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", verbose_name=_("workspace"))
    # Null for Cadau's own work. A person's jobs go with them, so that none is left to run with Cadau's rights.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    door = models.CharField(max_length=16)
    language = models.CharField(max_length=16)
    request_id = models.CharField(max_length=64, blank=True)
    task = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)

    status = models.CharField(_("status"), max_length=8, choices=Status, default=Status.QUEUED)
    attempt = models.PositiveIntegerField(default=0)
    # The end of a running job's lease, by the database's clock, which all machines share.
    due_at = models.DateTimeField(default=timezone.now)
    progress = models.TextField(blank=True)

    skill_id = models.BigIntegerField(null=True)
    drafted_by = models.CharField(max_length=8, blank=True)
    notes = models.JSONField(default=list)
    result = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name, verbose_name_plural = _("job"), _("jobs")
        indexes = [models.Index(fields=["status", "id"]), models.Index(fields=["workspace", "status"])]

    def __str__(self) -> str:
        return f"{self.task.rpartition('.')[2]} #{self.pk}"

    @property
    def is_active(self) -> bool:
        return self.status in ACTIVE
