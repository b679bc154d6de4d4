"""Attached folders are the operators' business, because their paths and contents are the server's."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cadau.errors import or_not_found
from cadau.workspaces.access import Actor
from cadau.workspaces.operators import SiteActor
from skills.models.folder import Folder


def folders_of(actor: Actor) -> QuerySet[Folder]:
    SiteActor(actor.user, actor.door).require_operator()
    return Folder.objects.filter(workspace_id=actor.workspace_id).order_by("path")


def get_folder(actor: Actor, **which: object) -> Folder:
    return or_not_found(folders_of(actor).filter(**which).first(), _("That folder is not attached."))
