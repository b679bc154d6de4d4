"""One round's decision: named skills, then the ranker, the last round's skills and the selector."""

from collections.abc import Sequence
from dataclasses import dataclass

from cadau.errors import ModelFailed
from cadau.llm import Model
from skills.recall import messages
from skills.recall.candidates import MOST_CANDIDATES, MOST_RECALLED, Candidate, Reason
from skills.recall.index import FIELDS, Index
from skills.recall.ranker import Scope, rank, veto
from skills.recall.selector import select
from skills.recall.text import wording

# A message that says "and the next one" may bring this many words of its own and still be the same task.
FOLLOW_UP_WORDS = 2


@dataclass
class Decision:
    candidates: list[Candidate]
    """The recalled ones first, best first."""
    selector: str = "not_asked"
    """Or "chose", "none" or "failed"."""
    failure: str = ""

    @property
    def recalled(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.recalled]


def decide(
    index: Index, message: str, scope: Scope, previous: Sequence[int] = (), model: Model | None = None
) -> Decision:
    read = messages.parts_to_read(message)[0]
    with index.lock:
        slugs = [slug for slug in messages.named_slugs(message) if slug in index.by_slug]
        named = _recallable(index, [index.by_slug[slug] for slug in slugs], scope)
        ranked = {candidate.id: candidate for candidate in rank(index, message, scope)}
        if named:
            decision = Decision(list((ranked | {c.id: ranked.get(c.id, c) for c in named}).values()))
            return _settle(decision, [candidate.id for candidate in named], Reason.NAMED, Reason.OUTRANKED)
        earlier = [] if not previous or messages.moves_on(read) else _recallable(index, previous, scope)
        for candidate in earlier:
            candidate = ranked.setdefault(candidate.id, candidate)
            if scene := veto(candidate.card, wording(read)):
                candidate.reason, candidate.phrase = Reason.VETOED, scene
        decision = Decision(list(ranked.values()))
        kept = [candidate.id for candidate in earlier if ranked[candidate.id].reason != Reason.VETOED]
        subject = messages.subject(read) if kept else set()
        if kept and not subject and all(c.reason != Reason.PHRASE for c in decision.candidates):
            return _settle(decision, kept, Reason.FOLLOW_UP, Reason.OUTRANKED)
        if kept and not decision.recalled:
            followed = [skill_id for skill_id in kept if _follows(index, skill_id, subject, read)]
            _settle(decision, followed, Reason.FOLLOW_UP, Reason.OUTRANKED)
    return _ask(model, decision, read, kept) if model else decision


def _recallable(index: Index, ids: Sequence[int], scope: Scope) -> list[Candidate]:
    known = [skill_id for skill_id in dict.fromkeys(ids) if skill_id in index.slots]
    cards = [index.card(skill_id) for skill_id in known if scope.only is None or skill_id in scope.only]
    return [Candidate(card) for card in cards if not card.paused][:MOST_RECALLED]


def _follows(index: Index, skill_id: int, subject: set[str], message: str) -> bool:
    """Whether the message stays with a skill: it speaks of what the skill does, or says to carry on and little else."""
    _, _, slots, codes = index.read(subject)
    shared = int(((slots == index.slots[skill_id]) & (codes >> FIELDS["not_applicable"][0] == 0)).sum())
    unknown = len(subject) - shared
    if messages.carries_on(message):
        return unknown <= FOLLOW_UP_WORDS + shared
    return shared > 0 and unknown <= shared


def _ask(model: Model, decision: Decision, message: str, previous: list[int]) -> Decision:
    standing = [candidate for candidate in decision.candidates if candidate.reason != Reason.VETOED]
    standing.sort(key=lambda candidate: not candidate.recalled and candidate.id not in previous)
    if not standing:
        return decision
    try:
        chosen = select(model, message, [candidate.card for candidate in standing[:MOST_CANDIDATES]], previous)
    except ModelFailed as failure:
        decision.selector, decision.failure = "failed", str(failure)
        return decision
    decision.selector = "chose" if chosen else "none"
    return _settle(decision, chosen, Reason.SELECTED, Reason.DECLINED)


def _settle(decision: Decision, chosen: list[int], reason: Reason, displaced: Reason) -> Decision:
    """Recall exactly the chosen skills, in their order."""
    for candidate in decision.candidates:
        if candidate.id in chosen:
            candidate.phrase = "" if candidate.reason == Reason.VETOED else candidate.phrase
            candidate.reason = reason
        elif candidate.recalled:
            candidate.reason = displaced
    decision.candidates.sort(key=lambda c: chosen.index(c.id) if c.id in chosen else len(chosen))
    return decision
