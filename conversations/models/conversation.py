from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from cadau.workspaces.models.workspace import Workspace
from conversations.models.agent import Agent


class Conversation(models.Model):
    """Its author's alone."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    agent = models.ForeignKey(Agent, models.SET_NULL, null=True, blank=True, related_name="+")
    title = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        indexes = [models.Index(fields=["workspace", "author", "updated_at"])]

    def __str__(self) -> str:
        return f"#{self.pk}"


class Step(models.TextChoices):
    """How far a tool call has come. Its result's row exists from the start, so no call is ever left unanswered."""

    PENDING = "pending", _("Not run")
    WAITING = "waiting", _("Waiting for you")
    CONFIRMED = "confirmed", _("Confirmed")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    DECLINED = "declined", _("Declined")


class Message(models.Model):
    """One turn in OpenAI's chat shape, stored without thinking and with secrets masked."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="messages")
    # Null for a message that was imported.
    round = models.ForeignKey("Round", models.CASCADE, null=True, related_name="messages")
    role = models.CharField(max_length=16)
    content = models.TextField(blank=True)
    tool_calls = models.JSONField(default=list)
    tool_call_id = models.TextField(blank=True)
    step = models.CharField(max_length=16, choices=Step, blank=True)
    acted = models.BooleanField(default=False, help_text="The call may have changed something, so no retry repeats it.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"#{self.pk}"

    def as_chat(self) -> dict[str, Any]:
        message: dict[str, Any] = {"role": self.role, "content": self.content}
        if self.tool_calls:
            message |= {"content": self.content or None, "tool_calls": self.tool_calls}
        if self.role == "tool":
            message["tool_call_id"] = self.tool_call_id
        return message


class Attachment(models.Model):
    """A file that the user sent or a tool gave back. Text is stored as UTF-8, with secrets masked."""

    class Kind(models.TextChoices):
        IMAGE = "image"
        TEXT = "text"
        FILE = "file"

    message = models.ForeignKey(Message, models.CASCADE, related_name="attachments")
    name = models.CharField(max_length=255)
    kind = models.CharField(max_length=8, choices=Kind)
    media_type = models.CharField(max_length=128)
    size = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"#{self.pk}"
