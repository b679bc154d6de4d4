from django.conf import settings
from django.db import models
from django.utils import timezone

from cadau.workspaces.models.workspace import Workspace
from skills.models.skill import Skill


class Rating(models.Model):
    """A thumb up or down on a version of a skill. It holds nothing that was said."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="+")
    version = models.PositiveIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", db_index=False)
    round_id = models.BigIntegerField(default=0, help_text="The reply in Messages, or 0 for the version as a whole.")
    helpful = models.BooleanField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "round_id", "skill", "version"], name="one_rating_an_occasion")
        ]
        indexes = [models.Index(fields=["workspace", "created_at"])]

    def __str__(self) -> str:
        return f"#{self.pk}"
