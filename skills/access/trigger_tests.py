"""A workspace's trigger tests, and their results as its skills stand now."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from cadau.errors import or_not_found
from cadau.workspaces.access import Actor
from skills.access.library import Library, library_of, scope_of
from skills.models.rating import Rating
from skills.models.skill import Skill
from skills.models.trigger_test import TriggerTest
from skills.recall.candidates import Candidate, Reason

if TYPE_CHECKING:
    from skills.recall.trials import Trial


@dataclass(frozen=True)
class Result:
    test: TriggerTest
    passed: bool | None
    """None when the skill is paused or archived, so that the test cannot run."""
    reason: str
    """Why the skill was recalled or not. Empty when the message and the skill have nothing in common."""
    phrase: str
    recalled: list[Candidate]

    @property
    def recalled_ids(self) -> list[int]:
        return [candidate.id for candidate in self.recalled]

    @property
    def advice(self) -> str:
        """Recall is decided by the trigger notes, so that is where every failure points."""
        if self.passed is not False:
            return ""
        if self.reason == Reason.NAMED:
            advice = _("The message names this skill, which always recalls it. Remove the test.")
        elif self.reason == Reason.VETOED:
            advice = _("“%(phrase)s” under Not for vetoes it. Narrow that exclusion in the trigger notes.")
        elif self.test.should_recall:
            advice = _("Add a phrase from this message, in quotes, to the start of the trigger notes.")
        else:
            advice = _("Name this scene under Not for in the trigger notes, in the message's own words.")
        return advice % {"phrase": self.phrase}


def tests_in(actor: Actor) -> QuerySet[TriggerTest]:
    return _with_skill_names(TriggerTest.objects.filter(workspace_id=actor.workspace_id))


def live_tests(actor: Actor) -> QuerySet[TriggerTest]:
    return tests_in(actor).filter(skill__archived_at=None, skill__paused=False)


def tests_of(skill: Skill) -> QuerySet[TriggerTest]:
    return _with_skill_names(TriggerTest.objects.filter(skill=skill))


def get_test(skill: Skill, test_id: int) -> TriggerTest:
    return or_not_found(tests_of(skill).filter(pk=test_id).first(), _("There is no such trigger test."))


def run_tests(actor: Actor, tests: Any) -> list[Result]:
    """Of `tests_in`, `live_tests` or `tests_of`. A result is kept until any skill changes."""
    library, scope = library_of(actor), scope_of(actor)
    memo, results = library.memo, []
    for test in tests:
        key = test.skill_id, test.message, test.vector_model, scope.phrase_mode
        if key not in memo:
            decision = trial_of(test, library).run(library.index, scope)
            own = [(c.reason.value, c.phrase) for c in decision.candidates if c.id == test.skill_id] or [("", "")]
            memo[key] = *own[0], [Candidate(candidate.card) for candidate in decision.recalled]
        reason, phrase, recalled = memo[key]
        passed = any(candidate.id == test.skill_id for candidate in recalled) == test.should_recall
        results.append(Result(test, passed if library.index.is_live(test.skill_id) else None, reason, phrase, recalled))
    return results


def reports_on(skill: Skill) -> int:
    """How often people said that the current version was recalled and did the job wrong."""
    return Rating.objects.filter(skill=skill, version=skill.version, helpful=False).count()


def trial_of(test: Any, library: Library) -> "Trial":
    from skills.recall.trials import Trial
    from skills.recall.vectors import from_bytes

    vector = from_bytes(test.vector) if library.model and test.vector_model == library.model else None
    return Trial(test.skill_id, test.skill_name, test.message, test.should_recall, vector)


def _with_skill_names(tests: QuerySet[TriggerTest]) -> QuerySet[TriggerTest]:
    return tests.annotate(skill_name=F("skill__name")).order_by("pk")
