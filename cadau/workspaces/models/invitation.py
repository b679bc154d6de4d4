from django.db import models
from django.utils.translation import gettext_lazy as _

from cadau.workspaces.models.workspace import Membership, Role


class Invitation(models.Model):
    """A link that lets one person in. It hangs on its maker's membership, so it cannot bring them back."""

    inviter = models.ForeignKey(Membership, models.CASCADE, related_name="invitations")
    invitee = models.CharField(_("for"), max_length=254)
    role = models.CharField(_("role"), max_length=16, choices=Role)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.invitee
