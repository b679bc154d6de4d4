from django.db import models

from cadau.workspaces.models.workspace import Workspace


class Spending(models.Model):
    """The model tokens that a workspace used on one UTC day."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    day = models.DateField()
    tokens = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "day"], name="one_spending_a_day")]

    def __str__(self) -> str:
        return f"{self.day}: {self.tokens}"


class Pace(models.Model):
    """How much of one rate limit a person has used up in a workspace: a bucket that leaks at the limit's rate."""

    key = models.CharField(max_length=64, primary_key=True)
    empty_at = models.FloatField(help_text="When the bucket will have drained, in seconds since the epoch.")

    def __str__(self) -> str:
        return self.key
