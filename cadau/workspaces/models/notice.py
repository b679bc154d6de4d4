from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from cadau.workspaces.models.workspace import Membership, Role


class Kind(models.TextChoices):
    """Each label is the notice's text, so that it is read in the reader's language."""

    REVIEW = "review", _("“%(subject)s” waits for a review, from %(sender)s.")
    ROLE = "role", _("%(sender)s changed your role to %(subject)s.")
    PASSWORD_LINK = "password_link", _("%(sender)s made a link that sets a new password for your account.")


class Notice(models.Model):
    membership = models.ForeignKey(Membership, models.CASCADE, related_name="notices")
    kind = models.CharField(max_length=16, choices=Kind)
    sender = models.CharField(max_length=150)
    subject = models.TextField(blank=True)
    path = models.CharField(max_length=200, blank=True)
    is_read = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["membership", "is_read"])]

    def __str__(self) -> str:
        subject = Role(self.subject).label if self.kind == Kind.ROLE else self.subject
        return self.get_kind_display() % {"sender": self.sender, "subject": subject}


class Preference(models.Model):
    """The language that a person last used Cadau in, for their mail. One that they chose also follows them."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="preference")
    language = models.CharField(max_length=16)
    chosen = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.language
