from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from cadau.workspaces.models.workspace import Workspace
from skills.models.content import Content, Source
from skills.models.skill import Skill


class Cause(models.TextChoices):
    REQUIRED = "required", _("This workspace reviews every change")
    HAND_EDITS = "hand_edits", _("It would remove or rewrite lines that a person wrote")
    CONFLICT = "conflict", _("It conflicts with an edit made in the meantime")
    NEAR_DUPLICATE = "near_duplicate", _("It nearly duplicates another skill")
    AGENT = "agent", _("An agent proposed it")


class Outcome(models.TextChoices):
    OPEN = "open", _("Waiting")
    APPROVED = "approved", _("Approved")
    MERGED = "merged", _("Merged")
    REJECTED = "rejected", _("Rejected")


class Proposal(Content):
    """A new skill or a change that waits in Review."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="proposals")
    # Null for a new skill until it is approved.
    skill = models.ForeignKey(Skill, models.CASCADE, null=True, related_name="proposals")
    slug = models.SlugField(max_length=64, blank=True, db_index=False, help_text="The one that a new skill came with.")
    base_version = models.PositiveIntegerField(null=True)
    similar = models.ForeignKey(Skill, models.SET_NULL, null=True, related_name="+")
    source = models.CharField(max_length=16, choices=Source)
    cause = models.CharField(max_length=16, choices=Cause)
    reason = models.TextField(blank=True)
    notes = models.JSONField(default=list)
    tests = models.JSONField(default=list, help_text="Proposed trigger tests, as [message, should recall] pairs.")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    status = models.CharField(max_length=8, choices=Outcome, default=Outcome.OPEN)
    created_at = models.DateTimeField(auto_now_add=True)
    edits = models.PositiveIntegerField(default=0)

    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    comment = models.TextField(blank=True)
    published_version = models.PositiveIntegerField(null=True)

    class Meta:
        indexes = [models.Index(fields=["workspace", "status", "id"])]

    def __str__(self) -> str:
        return self.name

    @property
    def is_open(self) -> bool:
        return self.status == Outcome.OPEN
