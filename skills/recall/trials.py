"""Running trigger tests, and what a change to one skill does to all of them.

The selector takes no part, so a test gives the same result on every run.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from skills.recall.cards import Card
from skills.recall.index import Index
from skills.recall.messages import parts_to_read
from skills.recall.ranker import Scope
from skills.recall.rounds import Decision, decide
from skills.recall.text import terms

# Beyond this many, a change is tried only on the other skills' tests that share the most words with it.
MOST_OTHER_TRIALS = 400


@dataclass(frozen=True)
class Trial:
    skill_id: int
    skill_name: str
    message: str
    should_recall: bool
    vector: Any = field(default=None, compare=False)

    def run(self, index: Index, scope: Scope) -> Decision:
        return decide(index, self.message, replace(scope, vector=self.vector))

    def passes(self, recalled: Sequence[int]) -> bool:
        return (self.skill_id in recalled) == self.should_recall


@dataclass
class Effect:
    total: int = 0
    own: int = 0
    gains: list[Trial] = field(default_factory=list)
    """They fail now, and would pass."""
    losses: list[Trial] = field(default_factory=list)
    """They pass now, and would fail."""
    takes: list[Trial] = field(default_factory=list)
    """Messages of other skills that would go to this one instead."""
    shares: list[Trial] = field(default_factory=list)
    """Messages of other skills that would recall this one as well."""
    still_failing: list[Trial] = field(default_factory=list)

    @property
    def does_harm(self) -> bool:
        return bool(self.losses or self.takes)

    @property
    def is_empty(self) -> bool:
        return not (self.gains or self.does_harm or self.shares or self.still_failing)


def effect_of(index: Index, scope: Scope, trials: list[Trial], draft: Card, body: str, vector: Any = None) -> Effect:
    """`draft` has the id of the skill that it would replace, or one that no skill has."""
    own = [trial for trial in trials if trial.skill_id == draft.id]
    tried = own + _nearest([trial for trial in trials if trial.skill_id != draft.id], draft)
    words = {term for trial in tried for part in parts_to_read(trial.message) for term in terms(part)}
    index = index.snapshot(words)
    if draft.id in index.slots:
        # A paused skill is compared as if it were resumed.
        index.live[index.slots[draft.id]] = True
    before = [_recalled(trial, index, scope) for trial in tried]
    index.put(draft, body)
    if vector is not None:
        index.put_vector(draft.id, vector)

    effect = Effect(len(tried), len(own))
    for trial, was in zip(tried, before, strict=True):
        now = _recalled(trial, index, scope)
        joins = trial.skill_id != draft.id and trial.should_recall and draft.id in now and draft.id not in was
        if trial.passes(was) and not trial.passes(now):
            is_new = trial.skill_id == draft.id and not trial.should_recall and draft.id < 0
            (effect.takes if joins else effect.still_failing if is_new else effect.losses).append(trial)
        elif trial.passes(now) and not trial.passes(was):
            effect.gains.append(trial)
        elif joins:
            effect.shares.append(trial)
        elif trial.skill_id == draft.id and not trial.passes(now):
            effect.still_failing.append(trial)
    return effect


def _recalled(trial: Trial, index: Index, scope: Scope) -> list[int]:
    return [candidate.id for candidate in trial.run(index, scope).recalled]


def _nearest(trials: list[Trial], draft: Card) -> list[Trial]:
    if len(trials) <= MOST_OTHER_TRIALS:
        return trials
    offered = draft.offered_words
    by_overlap = sorted(trials, key=lambda trial: -sum(offered.get(term, 0) for term in set(terms(trial.message))))
    return by_overlap[:MOST_OTHER_TRIALS]
