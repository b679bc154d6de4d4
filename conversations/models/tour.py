from django.db import models

from cadau.workspaces.models.workspace import Membership
from conversations.models.conversation import Conversation


class Tour(models.Model):
    """One member's first steps. Which of them are done is read from the skill that the sample became."""

    membership = models.OneToOneField(Membership, models.CASCADE, related_name="+")
    sample = models.ForeignKey(Conversation, models.SET_NULL, null=True, related_name="+")
    # The conversation in which a similar request recalls the skill.
    later = models.ForeignKey(Conversation, models.SET_NULL, null=True, related_name="+")
    language = models.CharField(max_length=16, blank=True)
    dismissed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"#{self.pk}"
