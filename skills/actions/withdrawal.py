from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.events import Action
from audit.record import record
from cadau.errors import Forbidden, Refused
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from skills.access.skills import get_skill
from skills.access.withdrawal import Withdrawal, plan_withdrawal
from skills.actions.purge import Purged, purge_value
from skills.actions.revisions import writing
from skills.actions.skills import roll_back_skill
from skills.actions.state import set_paused
from skills.models.content import Source
from skills.models.skill import Skill, SkillVersion
from skills.pack.leaks import Leak


def withdraw_version(*, actor: Actor, skill: Skill, version: int, leaked_value: str = "") -> Purged | None:
    """Take a version out of recall, feeds, MCP, exports and rollback, at once and without Review."""
    actor.require_write(Role.ADMIN)
    if skill.source == Source.BUILTIN:
        raise Forbidden(_("A built-in skill can be paused, but not withdrawn."))
    if leaked_value:
        Leak(leaked_value)  # One that cannot be purged is refused before anything is withdrawn.
    with writing(actor):
        skill = get_skill(actor, skill.pk)
        plan = plan_withdrawal(actor, skill, version)
        for number in plan.versions:
            row = SkillVersion.objects.filter(id=skill.pk, version=number, withdrawn_at=None)
            if row.update(withdrawn_at=timezone.now()):
                record(actor, Action.SKILL_VERSION_WITHDRAWN, skill, version=number)
        if plan.is_current and not _go_back(actor, skill, plan):
            set_paused(actor=actor, skill=skill, paused=True)
    return purge_value(actor=actor, value=leaked_value) if leaked_value else None


def _go_back(actor: Actor, skill: Skill, plan: Withdrawal) -> bool:
    if plan.fallback is None:
        return False
    reason = _("Version %(number)d was withdrawn") % {"number": skill.version}
    try:
        with transaction.atomic():
            roll_back_skill(actor=actor, skill=skill, version=plan.fallback.version, reason=reason, reviewed=True)
    except Refused:
        # Its old name may be taken by now. That must not keep the bad version in use.
        return False
    return True
