from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    """Each role can do all that the one before it can."""

    VIEWER = "viewer", _("Viewer")
    EDITOR = "editor", _("Editor")
    ADMIN = "admin", _("Admin")


class RecallMode(models.TextChoices):
    RANKED = "ranked", _("Ranked: also finds paraphrases")
    PHRASE = "phrase", _("Phrase: needs three shared Chinese characters, or a shared word")


class Workspace(models.Model):
    slug = models.SlugField(_("address"), max_length=64, unique=True)
    name = models.CharField(_("name"), max_length=100)
    recall_mode = models.CharField(_("recall mode"), max_length=16, choices=RecallMode, default=RecallMode.RANKED)
    review_every_change = models.BooleanField(_("review every change"), default=False)
    daily_token_cap = models.PositiveBigIntegerField(_("daily model tokens"), null=True, blank=True)
    # Rises with every write to a skill, so that any process can tell when what it has cached is behind.
    revision = models.BigIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        verbose_name, verbose_name_plural = _("workspace"), _("workspaces")

    def __str__(self) -> str:
        return self.name

    @classmethod
    def locked(cls, workspace_id: int) -> "Workspace":
        """Until the transaction ends, so that changes to its skills, members and settings take turns."""
        return cls.objects.select_for_update(no_key=True).get(pk=workspace_id)


class Membership(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="memberships", verbose_name=_("workspace"))
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships", verbose_name=_("user")
    )
    role = models.CharField(_("role"), max_length=16, choices=Role)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        verbose_name, verbose_name_plural = _("member"), _("members")
        constraints = [models.UniqueConstraint(fields=["workspace", "user"], name="one_membership_each")]

    def __str__(self) -> str:
        return self.user.get_username()
