import logging

from cadau.jobs.periodic import every
from cadau.workspaces.access import Actor
from skills.actions.folder_sync import sync_folder
from skills.models.folder import Folder

logger = logging.getLogger(__name__)


@every(seconds=3)
def sync_folders() -> None:
    """Polling, because file events do not cross network mounts or container volumes."""
    for folder in Folder.objects.select_related("workspace").order_by("pk"):
        try:
            sync_folder(actor=Actor.system(folder.workspace), folder=folder)
        except Exception:
            logger.exception("Folder %d could not be read.", folder.pk)
