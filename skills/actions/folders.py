"""Attaching and detaching folders of skills."""

import os
from pathlib import Path

from django.utils.translation import gettext as _

from audit.events import Action
from audit.record import record
from cadau.errors import Conflict, Invalid
from cadau.validation import require_storable, validate
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from skills.access.folders import folders_of, get_folder
from skills.actions.folder_sync import drop, skill_folders
from skills.actions.revisions import writing
from skills.models.folder import Folder


def attach_folder(*, actor: Actor, path: str) -> Folder:
    """`path` is an agent Workspace that has `skills/`, or that folder itself. A worker then reads it."""
    attached = folders_of(actor)
    actor.require_write(Role.VIEWER)
    require_storable(path, "path")
    root = Path(os.path.normpath(os.path.expanduser(path.strip().strip("\"'"))))  # noqa: PTH111 (Path's raises)
    if not root.is_absolute():
        raise Invalid(_("Give the folder's full path on the server."), field="path")
    if not os.path.isdir(root):  # noqa: PTH112 (Path's raises)
        raise Invalid(_("There is no folder %(path)s on the server.") % {"path": root}, field="path")
    inner = root / "skills" if os.path.isdir(root / "skills") else root  # noqa: PTH112
    if os.path.exists(inner / "SKILL.md"):  # noqa: PTH110
        raise Invalid(_("This is one skill's folder. Attach the folder above it."), field="path")
    folder = Folder(workspace=actor.workspace, path=str(root), skills_path=str(inner))
    skill_folders(folder)
    with writing(actor):
        if attached.filter(skills_path=folder.skills_path).exists():
            raise Conflict(_("This folder is already attached."), field="path")
        validate(folder).save()
        record(actor, Action.FOLDER_ATTACHED, folder)
    return folder


def detach_folder(*, actor: Actor, folder: Folder) -> None:
    """Its skills are archived with their history, and come back if it is attached again."""
    actor.require_write(Role.VIEWER)
    with writing(actor):
        folder = get_folder(actor, pk=folder.pk)
        for member in folder.members.select_related("skill"):
            drop(Actor.system(actor.workspace), member)
        record(actor, Action.FOLDER_DETACHED, folder)
        folder.delete()
