"""Which skills a message wants, from its words and, when there are vectors, its meaning."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

import numpy as np

from skills.recall.candidates import MOST_CANDIDATES, MOST_RECALLED, Candidate, Reason
from skills.recall.cards import Card
from skills.recall.evidence import Evidence, gather
from skills.recall.index import Index
from skills.recall.language import is_han, plain_verbs, weight
from skills.recall.messages import is_about_cadau, parts_to_read
from skills.recall.text import HAN_RUN, WORD, fold, is_word, stems, wording
from skills.recall.weights import Weights, shipped

# The best candidate is recalled from this chance, and another with it from this share of the best one's chance.
THRESHOLD = 0.35
COMPANION = 0.6
# A quoted word such as "new market" also turns up in passing. It yields to a skill that is this much likelier.
PHRASE_YIELDS = 5
# With this similarity a skill is about the same thing, even if the only shared word is a plain verb.
SAME_MEANING = 0.55
# From this weight a word says what a plain verb is done to, even if only the body has it: "review this diff".
RARE_WORD = 0.65


@dataclass(frozen=True)
class Scope:
    only: Collection[int] | None = None
    phrase_mode: bool = False
    vector: np.ndarray | None = None
    """The message's, from `vectors.centred`."""
    weights: dict[str, Weights] | None = None


def rank(index: Index, message: str, scope: Scope) -> list[Candidate]:
    """The candidates, recalled ones first."""
    parts = parts_to_read(message)
    gate = phrase_gate(parts[0]) if scope.phrase_mode else None
    with index.lock:
        allowed = index.among(scope.only)
        found = [gather(index, part, allowed, scope.vector, gate) for part in parts]
    best: dict[int, Candidate] = {}
    for evidence in found:
        for candidate in _weigh(evidence, scope.weights or shipped()):
            if candidate.id not in best or candidate.chance > best[candidate.id].chance:
                best[candidate.id] = candidate
    candidates = sorted(best.values(), key=lambda candidate: -candidate.chance)
    _read_phrases(candidates, wording(parts[0]))
    if not is_about_cadau(parts[0]):
        # Every workspace has the built-in skills, and "how do I write a poem" does not want the one on writing skills.
        candidates = [c for c in candidates if c.card.source != "builtin" or c.reason == Reason.PHRASE]
    _choose(candidates, threshold=0 if scope.phrase_mode else THRESHOLD)
    return sorted(candidates, key=lambda candidate: not candidate.recalled)[:MOST_CANDIDATES]


def phrase_gate(message: str) -> Callable[[Card], bool]:
    """Whether a name or applicable part shares three Chinese characters in a row, a short name or a content word."""
    folded = fold(message)
    triples = {run[at : at + 3] for run in HAN_RUN.findall(folded) for at in range(len(run) - 2)}
    words = {word for word in stems(WORD.findall(folded)) if weight(word) >= 0.3 and not word.isdigit()}

    def passes(card: Card) -> bool:
        if len(card.name) == 2 and is_han(card.name) and fold(card.name) in folded:
            return True
        return any(triple in card.offer for triple in triples) or bool(
            words and not words.isdisjoint(stems(WORD.findall(card.offer)))
        )

    return passes


def _weigh(evidence: Evidence, weights: dict[str, Weights]) -> list[Candidate]:
    if not evidence.cards:
        return []
    similarity = evidence.features.get("similarity")
    chances = weights["words" if similarity is None else "meaning"].chances(evidence.features).tolist()
    has_verb = not plain_verbs().isdisjoint(evidence.terms)
    candidates = []
    for row, card in enumerate(evidence.cards):
        candidate = Candidate(card, chances[row], matched=partial(evidence.matched, row))
        if similarity is not None:
            candidate.similarity = float(similarity[row]) / 10
        is_alike = (candidate.similarity or 0) >= SAME_MEANING
        if has_verb and not is_alike and _shares_only_plain_verbs(candidate.matched()):
            candidate.reason = Reason.PLAIN_VERB
        candidates.append(candidate)
    return candidates


def _shares_only_plain_verbs(matched: dict[str, list[str]]) -> bool:
    shared = {*matched["name"], *matched["applicable"], *matched["cues"]}
    verbs = shared & plain_verbs()
    return (
        bool(verbs)
        and not any(is_word(term) or (len(term) == 1 and term not in "".join(verbs)) for term in shared - verbs)
        and not any(weight(term) >= RARE_WORD for term in matched["body"] if term not in verbs)
    )


def _read_phrases(candidates: list[Candidate], said: str) -> None:
    """A whole trigger phrase recalls its skill and a whole excluded scene vetoes it, whatever the weights say."""
    heard = {candidate.id: [form for form in candidate.card.triggers if form in said] for candidate in candidates}
    everything = [form for forms in heard.values() for form in forms]
    for candidate in candidates:
        card, own = candidate.card, heard[candidate.id]
        if scene := veto(card, said):
            candidate.reason, candidate.phrase = Reason.VETOED, scene
        # 取消会议室预订 says 取消会议 too, but the longer phrase is the one that was meant.
        elif meant := [form for form in own if not any(form in other and form != other for other in everything)]:
            candidate.reason, candidate.phrase = Reason.PHRASE, card.triggers[meant[0]]


def veto(card: Card, said: str) -> str:
    """The excluded scene that a message's wording contains, unless it does so only inside a trigger phrase."""
    for form, scene in card.vetoes.items():
        if form in said and not any(form in own and form != own and own in said for own in card.triggers):
            return scene
    return ""


def _choose(candidates: list[Candidate], *, threshold: float) -> None:
    standing = [candidate for candidate in candidates if candidate.reason in (Reason.PHRASE, Reason.WEAK)]
    if not standing:
        return
    best = standing[0].chance
    if best >= THRESHOLD and standing[0].reason != Reason.PHRASE:
        for candidate in standing:
            if candidate.reason == Reason.PHRASE and PHRASE_YIELDS * candidate.chance < best:
                candidate.reason = Reason.OUTRANKED
    room = MOST_RECALLED
    for candidate in sorted(standing, key=lambda candidate: candidate.reason != Reason.PHRASE):
        if candidate.reason == Reason.WEAK and best >= threshold and candidate.chance >= COMPANION * best:
            candidate.reason = Reason.RANKED
        if candidate.recalled:
            room -= 1
            if room < 0:
                candidate.reason = Reason.OUTRANKED
