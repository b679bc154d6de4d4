"""Adding and removing trigger tests. They make no version: they describe what is wanted of any version."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.utils.translation import gettext as _

from audit.events import Action
from audit.record import record
from cadau.errors import Conflict, Invalid, TooLarge
from cadau.validation import require_storable
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from skills.access.skills import get_skill
from skills.access.trigger_tests import tests_of
from skills.actions.revisions import ask_for_vectors, writing
from skills.models.skill import Skill
from skills.models.trigger_test import TriggerTest
from skills.pack.secrets import mask
from skills.pack.text import unix_lines

MOST_TESTS = 500
MOST_CHARACTERS = 10_000


def add_tests(*, actor: Actor, skill: Skill, tests: Iterable[Sequence[Any]]) -> list[TriggerTest]:
    """Take (message, should recall) pairs, and return the tests that are new or now expect the opposite."""
    actor.require_write(Role.EDITOR)
    pairs = list(tests)
    _require_room(len(pairs))
    wanted = {_clean(message): bool(should_recall) for message, should_recall in pairs}
    with writing(actor) as workspace:
        skill = get_skill(actor, skill.pk)
        if skill.archived_at:
            raise Conflict(_("This skill is archived. Restore it first."))
        known = {test.message: test for test in skill.trigger_tests.all()}
        _require_room(len(known.keys() | wanted.keys()))
        changed = []
        for message, should_recall in wanted.items():
            test = known.get(message) or TriggerTest(workspace=actor.workspace, skill=skill, message=message)
            if test.should_recall != should_recall:
                test.should_recall, test.author = should_recall, actor.user
                test.save()
                changed.append(test)
        if changed:
            record(actor, Action.TEST_ADDED, skill, count=len(changed))
            ask_for_vectors(workspace)
    return changed


def add_test(*, actor: Actor, skill: Skill, message: str, should_recall: bool) -> TriggerTest:
    """The skill's test for this message, whether it is new or not."""
    add_tests(actor=actor, skill=skill, tests=[(message, should_recall)])
    return tests_of(skill).get(message=_clean(message))


def remove_test(*, actor: Actor, test: TriggerTest) -> None:
    actor.require_write(Role.EDITOR)
    with writing(actor):
        skill = get_skill(actor, test.skill_id)
        if skill.trigger_tests.filter(pk=test.pk).delete()[0]:
            record(actor, Action.TEST_REMOVED, skill)


def _clean(message: str) -> str:
    message = unix_lines(message).strip()
    require_storable(message, "message")
    if not message:
        raise Invalid(_("A trigger test needs a message."), field="message")
    if len(message) > MOST_CHARACTERS:
        refusal = _("A trigger test's message has %(count)s characters, over the limit of %(limit)s.")
        raise TooLarge(refusal % {"count": len(message), "limit": MOST_CHARACTERS}, field="message")
    return mask(message).text


def _require_room(count: int) -> None:
    if count > MOST_TESTS:
        refusal = _("That would make %(count)s trigger tests, and a skill holds at most %(limit)s.")
        raise TooLarge(refusal % {"count": count, "limit": MOST_TESTS})
