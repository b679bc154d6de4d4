from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from cadau.workspaces.models.workspace import Workspace
from skills.models.skill import Skill


class TriggerTest(models.Model):
    """A message that should recall a skill, or should not. Every member can read it."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="trigger_tests")
    message = models.TextField(_("message"))
    should_recall = models.BooleanField(_("should recall"))
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # Kept so that running the tests calls no server.
    vector_model = models.CharField(max_length=255, blank=True)
    vector = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return f"Trigger test #{self.pk}"
