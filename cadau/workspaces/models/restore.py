import uuid

from django.db import models


class Restore(models.Model):
    """A time that the data was replaced by a backup. A process that sees a new one starts afresh."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    backup_made_at = models.DateTimeField()
    restored_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.backup_made_at:%Y-%m-%d %H:%M}"
