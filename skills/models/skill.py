from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from cadau.workspaces.models.workspace import Workspace
from skills.models.content import Content, Source
from skills.pack.findings import Finding

_ARCHIVED = Q(archived_at__isnull=False)
_UNARCHIVED = Q(archived_at__isnull=True)
_UNUSED = _UNARCHIVED & Q(paused=False, last_recalled_at__isnull=True)


class Withdrawable(models.Model):
    withdrawn_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True


class Versions(HistoricalRecords):
    def get_meta_options(self, model: Any) -> dict[str, Any]:
        once = models.UniqueConstraint(fields=["id", "version"], name="one_row_a_version")
        by_date = models.Index(fields=["workspace", "history_date", "source", "version"], name="version_by_date")
        return super().get_meta_options(model) | {"constraints": [once], "indexes": [by_date], "ordering": ["-version"]}


class Skill(Content):
    """Only a change of content is saved whole, which makes a version. State changes by `update()`, which does not."""

    workspace = models.ForeignKey(Workspace, models.PROTECT, related_name="skills", verbose_name=_("workspace"))
    slug = models.SlugField(max_length=64, db_index=False)
    name_key = models.TextField(default="", editable=False)
    source = models.CharField(_("source"), max_length=16, choices=Source)
    version = models.PositiveIntegerField(_("version"), default=1)
    updated_at = models.DateTimeField(_("updated"), auto_now=True)

    function_type = models.CharField(_("function type"), max_length=64, blank=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    paused = models.BooleanField(_("paused"), default=False)
    archived_at = models.DateTimeField(_("archived"), null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    last_recalled_at = models.DateTimeField(_("last recalled"), null=True, blank=True)
    revision = models.BigIntegerField(default=0, help_text="The workspace's revision at the last write.")
    findings = models.JSONField(default=list, blank=True)

    history = Versions(
        custom_model_name="SkillVersion",
        bases=[Withdrawable],
        history_change_reason_field=models.TextField(blank=True),
        excluded_fields=[
            "name_key",
            "function_type",
            "owner",
            "paused",
            "archived_at",
            "created_at",
            "updated_at",
            "last_recalled_at",
            "revision",
            "findings",
        ],
    )

    class Meta:
        verbose_name, verbose_name_plural = _("skill"), _("skills")
        constraints = [
            models.UniqueConstraint(fields=["workspace", "name"], condition=_UNARCHIVED, name="one_skill_a_name"),
            models.UniqueConstraint(fields=["workspace", "slug"], condition=_UNARCHIVED, name="one_skill_a_slug"),
        ]
        indexes = [
            models.Index(fields=["workspace", "revision"]),
            models.Index(fields=["workspace", "name_key"], condition=_UNARCHIVED, name="skill_by_name"),
            models.Index(fields=["workspace", "updated_at", "id"], condition=_UNARCHIVED, name="skill_by_update"),
            models.Index(fields=["workspace", "updated_at", "id"], condition=_ARCHIVED, name="archived_by_update"),
            models.Index(fields=["workspace", "source", "updated_at"], condition=_UNARCHIVED, name="skill_by_source"),
            models.Index(fields=["workspace", "function_type"], condition=_UNARCHIVED, name="skill_by_type"),
            models.Index(fields=["workspace", "id", "source"], condition=_UNUSED, name="skill_never_recalled"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_read_only(self) -> bool:
        return self.source in (Source.BUILTIN, Source.FOLDER)

    @property
    def is_editable(self) -> bool:
        return not self.is_read_only and self.archived_at is None

    def read_findings(self) -> list[Finding]:
        return [Finding(**stored) for stored in self.findings]


# Made by django-simple-history. `id` is the skill's; who, when and why are `history_user`, `history_date` and
# `history_change_reason`.
SkillVersion: Any = Skill.history.model
