from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cadau.workspaces.models.workspace import Membership


class Scope(models.TextChoices):
    READ = "read", _("Read-only")
    WRITE = "write", _("Read and write")
    FEED = "feed", _("Feed")


class Token(models.Model):
    """It hangs on the membership, so removing a person from a workspace ends their tokens with it."""

    membership = models.ForeignKey(Membership, models.CASCADE, related_name="tokens", verbose_name=_("member"))
    name = models.CharField(_("name"), max_length=100)
    scope = models.CharField(_("scope"), max_length=8, choices=Scope)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    last_four = models.CharField(max_length=4, editable=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    expires_at = models.DateTimeField(_("expires"), null=True, blank=True)
    revoked_at = models.DateTimeField(_("revoked"), null=True, blank=True)
    last_used_at = models.DateTimeField(_("last used"), null=True, blank=True)

    class Meta:
        verbose_name, verbose_name_plural = _("token"), _("tokens")

    def __str__(self) -> str:
        return self.name

    @property
    def is_live(self) -> bool:
        return self.revoked_at is None and (self.expires_at is None or self.expires_at > timezone.now())
