from collections.abc import Mapping
from typing import Any

from django.db import transaction

from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from skills.access.skills import all_skills
from skills.models.rating import Rating


@transaction.atomic
def rate(*, actor: Actor, versions: Mapping[int, int], helpful: bool | None, round_id: int = 0) -> None:
    """Rate versions, by their skills' ids, in place of the actor's earlier thumb. None takes that back."""
    actor.require_write(Role.VIEWER)
    for skill_id in all_skills(actor).filter(pk__in=versions).values_list("pk", flat=True):
        occasion: dict[str, Any] = {"user": actor.user, "round_id": round_id}
        occasion |= {"skill_id": skill_id, "version": versions[skill_id]}
        if helpful is None:
            Rating.objects.filter(**occasion).delete()
        else:
            Rating.objects.update_or_create({"helpful": helpful, "workspace": actor.workspace}, **occasion)
