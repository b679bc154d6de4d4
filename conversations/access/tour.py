"""How far a person is with the first steps: deposit, recall, change, roll back."""

from dataclasses import dataclass

from cadau.workspaces.access import Actor
from conversations.models.tour import Tour
from skills.access.exports import own_skills
from skills.access.skills import unarchived_skills, versions_of
from skills.models.skill import Skill, SkillVersion

# A workspace with this many skills of its own no longer offers the steps to those who have not begun.
ESTABLISHED = 5


@dataclass(frozen=True)
class Progress:
    skill: Skill | None = None
    recalled: bool = False
    changed: bool = False
    rolled_back: bool = False

    @property
    def step(self) -> int:
        """The first that is not done, from 1, or 5 when all are."""
        return [self.skill is not None, self.recalled, self.changed, self.rolled_back, False].index(False) + 1


def tour_of(actor: Actor) -> Tour | None:
    return Tour.objects.filter(membership__workspace=actor.workspace, membership__user=actor.user).first()


def progress_of(actor: Actor) -> Progress | None:
    """None when the steps are not on offer."""
    tour = tour_of(actor)
    if not actor.is_editor or (tour and tour.dismissed):
        return None
    if tour is None:
        return None if own_skills(actor).order_by()[ESTABLISHED - 1 :].exists() else Progress()
    deposited = SkillVersion.objects.filter(workspace=actor.workspace, conversation_id=tour.sample_id or 0)
    skill = unarchived_skills(actor).filter(pk__in=deposited.values("id")).first()
    if skill is None:
        return Progress()
    rolled_back = versions_of(skill).exclude(restores=None).exists()
    return Progress(skill, skill.last_recalled_at is not None, skill.version > 1, rolled_back)
