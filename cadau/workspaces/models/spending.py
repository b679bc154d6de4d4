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
