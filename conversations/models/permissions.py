"""What a workspace's admins let its agents do."""

import hashlib
import json

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from cadau.workspaces.models.workspace import Workspace
from conversations.models.agent import Agent
from skills.models.content import Manifest
from skills.models.skill import Skill


class AllowedHost(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    host = models.CharField(_("host"), max_length=300)
    confirm_changes = models.BooleanField(default=True)

    class Meta:
        ordering = ["host"]
        constraints = [models.UniqueConstraint(fields=["workspace", "host"], name="one_row_a_host")]

    def __str__(self) -> str:
        return self.host


class Secret(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    name = models.CharField(_("name"), max_length=100)
    sealed_value = models.TextField()
    hosts = models.JSONField(_("hosts"), default=list)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "name"], name="one_secret_a_name")]

    def __str__(self) -> str:
        return self.name


class Grant(models.Model):
    """Lets one agent or one skill use a secret. It goes by name, because a secret that the operator maps has no row."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    secret = models.CharField(max_length=100)
    agent = models.ForeignKey(Agent, models.CASCADE, null=True, related_name="grants")
    skill = models.ForeignKey(Skill, models.CASCADE, null=True, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(condition=Q(agent__isnull=True) ^ Q(skill__isnull=True), name="one_grantee"),
            models.UniqueConstraint(fields=["secret", "agent"], name="one_grant_an_agent"),
            models.UniqueConstraint(fields=["secret", "skill"], name="one_grant_a_skill"),
        ]

    def __str__(self) -> str:
        return self.secret

    @property
    def grantee(self) -> str:
        return f"skill:{self.skill_id}" if self.skill_id else f"agent:{self.agent_id}"


class ScriptApproval(models.Model):
    """An admin read exactly these files. It holds only while the skill's files are the same."""

    skill = models.OneToOneField(Skill, models.CASCADE, related_name="+")
    files = models.JSONField()
    approved_by = models.CharField(max_length=150)
    approved_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return pack_digest(self.files)

    def covers(self, manifest: Manifest) -> bool:
        return pack_digest(self.files) == pack_digest(manifest)


def pack_digest(manifest: Manifest) -> str:
    """A hash of every file's path, content and run bit: a script may read or import any of them."""
    entries = sorted((path, entry["sha256"], entry["executable"]) for path, entry in manifest.items())
    return hashlib.sha256(json.dumps(entries).encode()).hexdigest()


def scripts_in(manifest: Manifest) -> list[str]:
    return sorted(path for path in manifest if path.startswith("scripts/"))
