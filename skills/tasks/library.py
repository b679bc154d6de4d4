from django.db.models import Count

from cadau.jobs.periodic import warm_up
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Workspace
from skills.access.library import MOST_SKILLS_HELD, library_of
from skills.models.skill import Skill

# A smaller library is indexed within a blink when it is first used.
LARGE = 200

_seen: dict[int, int] = {}


@warm_up
def index_large_libraries() -> None:
    """Those that changed since the last look, as they do during an import."""
    revisions = dict(Workspace.objects.values_list("pk", "revision"))
    changed = {workspace_id for workspace_id, _ in revisions.items() - _seen.items()}
    if not changed:
        return
    sizes = Skill.objects.filter(archived_at=None).values_list("workspace_id").annotate(size=Count("pk"))
    room = MOST_SKILLS_HELD
    for workspace_id, size in sizes.filter(size__gte=LARGE).order_by("-size"):
        if (room := room - size) >= 0 and workspace_id in changed:
            library_of(Actor.system(Workspace.objects.get(pk=workspace_id)))
    _seen.update(revisions)
