from typing import Any, NoReturn

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class AppendOnly(Exception):
    pass


class EventQuerySet(models.QuerySet["Event"]):
    def update(self, **fields: Any) -> NoReturn:
        raise AppendOnly

    def delete(self) -> NoReturn:
        raise AppendOnly


class Event(models.Model):
    """Who did what to what. Every column is a plain value, so a row stays legible after its subjects are gone."""

    created_at = models.DateTimeField(default=timezone.now)
    workspace_id = models.BigIntegerField(null=True)
    actor_id = models.BigIntegerField(null=True)
    actor = models.CharField(max_length=150)
    door = models.CharField(max_length=16)
    action = models.CharField(max_length=40)
    target_type = models.CharField(max_length=40)
    target_id = models.BigIntegerField(null=True)
    target = models.TextField()
    skill_id = models.BigIntegerField(null=True, help_text="The skill that the event concerns, whatever its target.")
    detail = models.JSONField(default=dict)
    request_id = models.CharField(max_length=64, blank=True)

    objects = EventQuerySet.as_manager()

    class Meta:
        verbose_name, verbose_name_plural = _("audit event"), _("audit events")
        ordering = ["-id"]
        indexes = [
            models.Index(fields=["workspace_id", *column, "created_at", "id"])
            for column in ([], ["actor"], ["skill_id"], ["action"], ["actor", "action"])
        ]

    def __str__(self) -> str:
        return f"{self.action} {self.target}"

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise AppendOnly
        options["force_insert"] = True
        super().save(**options)

    def delete(self, *args: Any, **options: Any) -> NoReturn:
        raise AppendOnly
