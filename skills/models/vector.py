"""Stored embeddings, as 32-bit floats."""

from django.db import models

from cadau.workspaces.models.workspace import Workspace
from skills.models.skill import Skill


class VectorCentre(models.Model):
    """What an embedding model finds all texts to have in common. Every stored vector has it taken away."""

    model = models.CharField(max_length=255, primary_key=True)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.model


class SkillVector(models.Model):
    skill = models.OneToOneField(Skill, models.CASCADE, primary_key=True, related_name="vector")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    model = models.CharField(max_length=255)
    digest = models.CharField(max_length=32, help_text="Of the skill's text when the vector was made.")
    revision = models.BigIntegerField(help_text="The workspace's revision when the vector was stored.")
    data = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["workspace", "revision"])]

    def __str__(self) -> str:
        return f"Vector of skill #{self.pk}"
