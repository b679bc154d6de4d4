from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from cadau.workspaces.models.workspace import Workspace
from skills.models.skill import Skill


class Tool(models.TextChoices):
    READ = "read_skill_file", _("Read the files of a recalled skill")
    HTTP = "http_request", _("Send HTTP requests to allowed hosts")
    SCRIPT = "run_skill_script", _("Run the approved scripts of a recalled skill")


def default_tools() -> list[str]:
    """What a new agent starts with, and what the plain assistant has."""
    return [Tool.READ.value]


class Agent(models.Model):
    """Its owner's alone. Admins see its name, to grant it secrets."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(_("name"), max_length=100)
    soul = models.TextField(_("Soul"), blank=True)
    memory = models.TextField(_("memory notes"), blank=True)
    tools = models.JSONField(_("tools"), default=default_tools, blank=True)
    every_skill = models.BooleanField(default=True)
    skills = models.ManyToManyField(Skill, blank=True, related_name="+")

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["workspace", "owner", "name"], name="one_agent_a_name")]

    def __str__(self) -> str:
        return self.name


class Knowledge(models.Model):
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="knowledge")
    title = models.CharField(_("title"), max_length=200)
    text = models.TextField(_("text"))
    overrides = models.BooleanField(_("overrides skills"), default=False)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-overrides", "title", "id"]

    def __str__(self) -> str:
        return self.title
