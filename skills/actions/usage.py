"""Counting which skills were used. A recall only adds to a tally in memory, which a chore saves every few seconds."""

import threading
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import DatabaseError, transaction
from django.utils import timezone

from cadau.workspaces.access import Actor
from skills.models.skill import Skill
from skills.models.usage import Use


class _Key(NamedTuple):
    workspace_id: int
    skill_id: int
    version: int
    door: str
    user_id: int | None
    token_name: str


_tally: Counter[_Key] = Counter()
_lock = threading.Lock()


def count_use(actor: Actor, skills: Iterable[Skill]) -> None:
    who = actor.door, actor.user_id, actor.token.name if actor.token else ""
    keys = [_Key(actor.workspace_id, skill.pk, skill.version, *who) for skill in skills]
    with _lock:
        _tally.update(keys)


def flush_uses() -> None:
    with _lock:
        taken = _tally.copy()
        _tally.clear()
    if not taken:
        return
    try:
        _save(taken)
    except DatabaseError:
        with _lock:
            _tally.update(taken)
        raise


@transaction.atomic
def _save(tally: Counter[_Key]) -> None:
    now = timezone.now()
    used = Skill.objects.filter(pk__in={key.skill_id for key in tally})
    # A workspace or an account may have been deleted since the recall.
    skills = set(used.values_list("workspace_id", "pk"))
    users = set(User.objects.filter(pk__in={key.user_id or 0 for key in tally}).values_list("pk", flat=True))
    Use.objects.bulk_create(
        Use(**key._asdict() | {"user_id": key.user_id if key.user_id in users else None}, at=now, count=count)
        for key, count in tally.items()
        if (key.workspace_id, key.skill_id) in skills
    )
    used.update(last_recalled_at=now)
