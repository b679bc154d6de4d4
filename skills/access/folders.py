"""Attached folders are the operators' business, because their paths and contents are the server's."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cadau.errors import Forbidden, NotFound
from cadau.workspaces.access import Actor, Door
from skills.models.folder import Folder


def require_operator(actor: Actor) -> None:
    if actor.door != Door.COMMAND and not (actor.user and actor.user.is_superuser):
        raise Forbidden(_("Only an operator can attach and detach folders."))


def folders_of(actor: Actor) -> QuerySet[Folder]:
    require_operator(actor)
    return Folder.objects.filter(workspace_id=actor.workspace_id).order_by("path")


def get_folder(actor: Actor, **which: object) -> Folder:
    if folder := folders_of(actor).filter(**which).first():
        return folder
    raise NotFound(_("That folder is not attached."))
