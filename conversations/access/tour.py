"""How far a person is with the first steps: deposit, recall, change, roll back."""

from dataclasses import dataclass

from django.db.models import Q

from cadau.jobs.models import ACTIVE, Job
from cadau.workspaces.access import Actor
from conversations.models.deposit import Deposit
from conversations.models.tour import Tour
from skills.access.exports import own_skills
from skills.access.skills import HEAVY, unarchived_skills, versions_of
from skills.models.proposal import Outcome
from skills.models.skill import Skill

# A workspace with this many skills of its own no longer offers the steps to those who have not begun.
ESTABLISHED = 5


@dataclass(frozen=True)
class Progress:
    tour: Tour | None = None
    depositing: bool = False
    proposal_id: int | None = None
    """Set while the deposit waits in Review."""
    skill: Skill | None = None
    back_to: int | None = None
    """The version to roll back to, once the skill has two."""
    rolled_back: bool = False

    @property
    def done(self) -> list[bool]:
        recalled = self.skill is not None and self.skill.last_recalled_at is not None
        return [self.skill is not None, recalled, self.back_to is not None, self.rolled_back]

    @property
    def step(self) -> int:
        """The first that is not done, from 1, or 5 when all are."""
        return [*self.done, False].index(False) + 1

    @property
    def stamp(self) -> str:
        """Changes when a page that shows the steps is out of date."""
        return f"{self.step}-{self.depositing:d}-{self.proposal_id or 0}"


def tour_of(actor: Actor) -> Tour | None:
    return Tour.objects.filter(membership__workspace=actor.workspace, membership__user=actor.user).first()


def steps_on_offer(actor: Actor) -> Progress | None:
    """For the Skills list."""
    if not actor.is_editor:
        return None
    if tour := tour_of(actor):
        return None if tour.dismissed else _progress(actor, tour)
    return None if own_skills(actor).order_by()[ESTABLISHED - 1 :].exists() else Progress()


def guide_for(actor: Actor, *, conversation_id: int | None = None, skill_id: int | None = None) -> Progress | None:
    """The steps follow a person to the sample's conversations and its skill, and nowhere else."""
    tour = tour_of(actor) if actor.is_editor else None
    if tour is None or tour.dismissed:
        return None
    if conversation_id:
        return _progress(actor, tour) if conversation_id in (tour.sample_id, tour.later_id) else None
    progress = _progress(actor, tour)
    return progress if progress.skill and progress.skill.pk == skill_id else None


def _progress(actor: Actor, tour: Tour) -> Progress:
    # Neither an update nor a merge counts, so the steps never lead to changing or archiving a team's real skill.
    deposits = Deposit.objects.filter(conversation_id=tour.sample_id or 0, is_update=False)
    approved = deposits.filter(proposal__status=Outcome.APPROVED)
    made = Q(pk__in=deposits.values("skill_id")) | Q(pk__in=approved.values("proposal__skill_id"))
    skill = unarchived_skills(actor).filter(made).defer(*HEAVY).first()
    if skill is None:
        depositing = Job.objects.filter(pk__in=deposits.values("pk"), status__in=ACTIVE).exists()
        waiting = deposits.filter(proposal__status=Outcome.OPEN).values_list("proposal_id", flat=True).first()
        return Progress(tour, depositing, waiting)
    versions = versions_of(skill)
    earlier = versions.filter(version__lt=skill.version, withdrawn_at=None).values_list("version", flat=True)
    return Progress(tour, skill=skill, back_to=earlier.first(), rolled_back=versions.exclude(restores=None).exists())
