"""What publishing a document would do to the workspace's trigger tests. Nothing is stored."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django.db.models import Q

from cadau.errors import ModelFailed
from cadau.workspaces.access import Actor
from skills.access.library import library_of, scope_of
from skills.access.trigger_tests import tests_in, trial_of
from skills.actions.vectors import embed_now, message_text
from skills.models.skill import Skill
from skills.pack.document import Document
from skills.pack.secrets import mask
from skills.recall.cards import Card, gist

if TYPE_CHECKING:
    from skills.recall.trials import Effect

NEW_SKILL = -1


def effect_of(
    *, actor: Actor, skill: Skill | None, document: Document, extra_tests: Iterable[Sequence[Any]] = ()
) -> "Effect":
    """`extra_tests` are (message, should recall) pairs that would come with the change."""
    from skills.recall import trials, vectors

    library = library_of(actor)
    draft = Card(skill.pk if skill else NEW_SKILL, skill.slug if skill else "", document.name, document.description)
    stored = tests_in(actor).filter(Q(skill__paused=False) | Q(skill_id=draft.id), skill__archived_at=None)
    tried = [trial_of(test, library) for test in stored]
    extra = [trials.Trial(draft.id, draft.name, message, should) for message, should in extra_tests]
    own = {trial.message for trial in tried if trial.skill_id == draft.id}
    extra = [trial for trial in extra if trial.message not in own]
    if not tried and not extra:
        return trials.Effect()

    raw: list[list[float]] = []
    if library.centre:
        # A draft has not been checked for secrets yet.
        texts = [mask(text).text for text in gist(document.name, document.description, document.body)]
        with suppress(ModelFailed):
            raw = embed_now(actor, library, texts + [message_text(trial.message) for trial in extra])
    if raw:
        vector = vectors.skill_vector(raw[0], raw[1], library.centre)
        extra = [replace(t, vector=vectors.centred(v, library.centre)) for t, v in zip(extra, raw[2:], strict=True)]
    else:
        vector, tried = None, [replace(trial, vector=None) for trial in tried]
    return trials.effect_of(library.index, scope_of(actor), tried + extra, draft, document.body, vector)
