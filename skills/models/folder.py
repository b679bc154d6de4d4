"""Folders on the server's disk whose skills a workspace follows."""

from django.conf import settings
from django.db import models
from django.utils.translation import get_language

from cadau.workspaces.models.workspace import Workspace
from skills.models.skill import Skill


class Followed(models.Model):
    # A worker writes these for whoever reads them later, so each is kept in every language: {"en": [...], ...}.
    faults = models.JSONField(default=dict, blank=True)
    notes = models.JSONField(default=dict, blank=True)

    class Meta:
        abstract = True

    @property
    def fault(self) -> str:
        return " ".join(_in_readers_language(self.faults))

    def read_notes(self) -> list[str]:
        return _in_readers_language(self.notes)


class Folder(Followed):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="folders")
    path = models.CharField(max_length=600, help_text="No link is followed out of it.")
    skills_path = models.CharField(max_length=640, help_text="The folder that holds ID/SKILL.md.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "skills_path"], name="one_row_a_folder")]

    def __str__(self) -> str:
        return self.path


class FolderSkill(Followed):
    """One skill's folder, and how it stood when it was last read."""

    folder = models.ForeignKey(Folder, models.CASCADE, related_name="members")
    name = models.CharField(max_length=255)
    # Null until the folder has been readable once.
    skill = models.OneToOneField(Skill, models.SET_NULL, null=True, related_name="on_disk")
    signature = models.CharField(max_length=64, blank=True, help_text="Of the files' listing and the skill's version.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["folder", "name"], name="one_row_a_skill_folder")]

    def __str__(self) -> str:
        return self.name


def _in_readers_language(texts: dict[str, list[str]]) -> list[str]:
    return texts.get(get_language() or "") or texts.get(settings.LANGUAGE_CODE, [])
