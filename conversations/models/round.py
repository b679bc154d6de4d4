from django.db import models
from django.db.models import Q
from django.utils import timezone

from conversations.models.conversation import Conversation


class Status(models.TextChoices):
    RUNNING = "running"
    WAITING = "waiting"  # for the user to confirm a request
    DONE = "done"
    NO_MODEL = "no_model"
    STOPPED = "stopped"
    FAILED = "failed"


OPEN = (Status.RUNNING, Status.WAITING)


class Round(models.Model):
    """One message from the user and all that answers it. The row is the truth, whichever process writes the reply."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="rounds")
    status = models.CharField(max_length=16, choices=Status, default=Status.RUNNING)
    # Rises whenever the round starts or resumes. A thread may write only while its attempt is the current one.
    attempt = models.PositiveIntegerField(default=1)
    # Rises whenever a page that shows the round should load it again.
    revision = models.PositiveIntegerField(default=1)
    alive_at = models.DateTimeField(default=timezone.now)
    draft = models.TextField(blank=True, help_text="The text that the model is still writing.")
    error = models.TextField(blank=True)

    recalled = models.JSONField(default=list, help_text="The id, slug, name and version of each skill.")
    explanation = models.JSONField(default=dict, help_text="Why those skills were recalled, and others not.")
    material = models.TextField(blank=True)
    intent = models.CharField(max_length=8, blank=True)
    job_id = models.BigIntegerField(null=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["conversation"], condition=Q(status__in=OPEN), name="one_open_round")
        ]
        indexes = [models.Index(fields=["alive_at"], condition=Q(status=Status.RUNNING), name="running_rounds")]

    def __str__(self) -> str:
        return f"#{self.pk}"

    @property
    def is_open(self) -> bool:
        return self.status in OPEN

    @property
    def skill_ids(self) -> list[int]:
        return [skill["id"] for skill in self.recalled]


class Credential(models.Model):
    """A secret that turned up in a conversation, kept encrypted for an hour so that it stays masked under one name.

    One that the user pasted can be stored as a workspace secret. One that a host issued, such as a session token,
    can be sent back to that host during the same round.
    """

    round = models.ForeignKey(Round, models.CASCADE, related_name="credentials")
    name = models.CharField(max_length=255)
    sealed_value = models.TextField()
    pasted = models.BooleanField(default=False)
    host = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.name
