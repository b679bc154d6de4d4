from django.conf import settings
from django.db import models

from cadau.workspaces.models.workspace import Workspace
from skills.models.skill import Skill


class Use(models.Model):
    """A skill was given to someone's agent, `count` times within a few seconds. It keeps no message."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="uses", db_index=False)
    version = models.PositiveIntegerField()
    door = models.CharField(max_length=16)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    token_name = models.CharField(max_length=200, blank=True)
    at = models.DateTimeField()
    count = models.PositiveIntegerField(default=1)

    class Meta:
        indexes = [models.Index(fields=["workspace", "at"]), models.Index(fields=["skill", "version"])]

    def __str__(self) -> str:
        return f"Use #{self.pk}"
