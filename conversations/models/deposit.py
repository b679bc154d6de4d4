from django.db import models

from conversations.models.conversation import Conversation
from skills.models.proposal import Proposal
from skills.models.skill import Skill


class Outcome(models.TextChoices):
    PUBLISHED = "published"
    UNCHANGED = "unchanged"
    HELD = "held"
    PREVIEW = "preview"
    CHOOSE = "choose"  # which skill to update
    NOT_READY = "not_ready"
    ANSWERED = "answered"  # another deposit followed from the choice
    DISCARDED = "discarded"
    UNDONE = "undone"


class Deposit(models.Model):
    """One request to make or update a skill, and what came of it. It outlives its job, but not its conversation."""

    job_id = models.BigIntegerField(primary_key=True)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="deposits")
    last_message_id = models.BigIntegerField(help_text="What is said later is no part of this deposit.")
    wants_preview = models.BooleanField(default=False)
    # The skill to update, and afterwards also the one that was made.
    skill = models.ForeignKey(Skill, models.CASCADE, null=True, related_name="+")
    is_update = models.BooleanField(default=False)

    outcome = models.CharField(max_length=16, choices=Outcome, blank=True)
    notes = models.JSONField(default=list, help_text="The first says what came of it.")
    choices = models.JSONField(default=list, help_text="The skills to choose from, as id and name.")
    draft = models.JSONField(default=dict, help_text="A preview's draft, which nobody else can see.")
    version = models.PositiveIntegerField(null=True, help_text="The version that it published.")
    proposal = models.ForeignKey(Proposal, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["job_id"]

    def __str__(self) -> str:
        return f"#{self.pk}"
