"""What speaks for and against each likely skill, as the numbers that the ranker weighs."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import permutations

import numpy as np

from skills.recall.cards import Card
from skills.recall.index import FIELDS, Index, by_code, strength
from skills.recall.language import is_chinese_word, is_han, weight
from skills.recall.text import fold, is_word, terms

SHORTLIST = 14
# Good enough to find the shortlist, which the fitted weights then order.
ROUGH = {"name": 3, "applicable": 12, "body": 6, "cues": 3}
ROUGH_SIMILARITY = 14
# For a term's rarity in the workspace, a body that has it counts as this much of a skill.
BODY_PRESENCE = 0.3
# The workspace is taken to have this many more skills without the term, which steadies a small one.
UNSEEN_SKILLS = 5
# A question about what something is asks for an answer more often than for a handbook.
ASKS_WHAT = re.compile(
    r"什[么麼]是|什[么麼]意思|概念|定[义義]|[区區][别別]|^what is|^what does .{1,60} mean|^explain|difference between",
    re.IGNORECASE,
)
QUESTION = re.compile(
    r"吗|呢|怎[么样]|如何|什么|多少|哪|几[天点]|^(?:how|what|when|where|who|why|which|is|are|do|does|should)\b"
)
# A word below this weight is not counted as shared.
WORD_WEIGHT = 0.15


@dataclass(frozen=True)
class Evidence:
    """Every array has an entry for each of `cards`."""

    cards: list[Card]
    features: dict[str, np.ndarray]
    terms: list[str]
    codes: np.ndarray
    """A row for each card and a column for each of `terms`."""

    def matched(self, row: int) -> dict[str, list[str]]:
        """The message's terms that each field holds."""
        held = [(term, code) for term, code in zip(self.terms, self.codes[row].tolist(), strict=True) if code]
        return {
            field: [term for term, code in held if code >> shift & highest]
            for field, (shift, highest) in FIELDS.items()
        }


def gather(
    index: Index,
    message: str,
    allowed: np.ndarray,
    vector: np.ndarray | None = None,
    gate: Callable[[Card], bool] | None = None,
) -> Evidence:
    """`features` has "similarity" only when the message and every likely skill have a vector."""
    weights = {term: weighs for term in terms(message) if (weighs := weight(term))}
    mass = 0.2 + sum(weighs for term, weighs in weights.items() if " " not in term)
    known, counts, slots, codes = index.read(weights)
    size = int(np.count_nonzero(allowed))
    columns = np.repeat(np.arange(len(known)), counts)

    spread = np.bincount(columns, _presence()[codes] * allowed[slots], len(known))
    general = np.array([weights[term] for term in known])
    worth = general * (1 - np.log(np.maximum(spread, 1)) / math.log(size + UNSEEN_SKILLS + 1))
    rough = np.bincount(slots, by_code(**ROUGH)[codes] * worth[columns], len(allowed)) * allowed / math.sqrt(mass)
    chosen = _best(index, rough, gate)

    similarity = None
    if vector is not None and len(vector) == index.vectors.shape[1] and index.has_vector[chosen].all():
        similarity = index.vectors @ vector
        chosen = _best(index, (rough + ROUGH_SIMILARITY * (similarity + 1)) * (allowed & index.has_vector), gate)

    rows = np.full(len(allowed), -1)
    rows[chosen] = np.arange(len(chosen))
    kept = np.flatnonzero((rows >= 0)[slots])
    table = np.zeros((len(chosen), len(known)), int)
    table[rows[slots[kept]], columns[kept]] = codes[kept]

    cards = [index.cards[slot] for slot in chosen]
    features = _field_features(table, worth, general * [" " not in term for term in known], mass)
    lengths = index.body_lengths[chosen]
    clause = np.array([_best_clause(card, weights) for card in cards])
    features |= {"clause": clause, "whole_clause": clause**2}
    features |= {"has_body": lengths / (lengths + 10), "long_body": lengths / (lengths + 200)}
    folded = fold(message)
    # A handbook that was wanted would know more than one of the message's words. A bare description may not.
    lone = _shares_one_word(folded, weights, known, table)
    quoted = np.array([not card.keywords.isdisjoint(weights) for card in cards], bool)
    features["lone_word"] = features["has_body"] * (lone & ~quoted)
    features["keyword"] = quoted * 1.0
    features["question_to_task"] = np.array([not card.answers for card in cards]) * float(bool(QUESTION.search(folded)))
    context = {
        "bias": 1,
        "skills": math.log(size or 1),
        "length": math.log(mass),
        "asks_what": bool(ASKS_WHAT.search(message)),
    }
    features |= {name: np.full(len(cards), float(value)) for name, value in context.items()}
    if similarity is not None:
        features["similarity"] = 10 * similarity[chosen]
    return Evidence(cards, features, known, table)


def _field_features(table: np.ndarray, worth: np.ndarray, general: np.ndarray, mass: float) -> dict[str, np.ndarray]:
    name, applicable, body, cues, against = (
        strength(table, field) for field in ("name", "applicable", "body", "cues", "not_applicable")
    )
    in_body = body @ worth
    return {
        "name": name @ worth / math.sqrt(mass),
        "applicable": applicable @ worth / math.sqrt(mass),
        "body": np.log1p(in_body),
        "cues": np.log1p(cues @ worth),
        "body_share": in_body / mass,
        "not_applicable": (against * (1 - body)) @ worth / math.sqrt(mass),
        "unmatched": np.log1p(mass - (name + applicable + body > 0) @ general),
    }


def _shares_one_word(folded: str, weights: dict[str, float], known: list[str], table: np.ndarray) -> np.ndarray:
    """Whether a skill has at most one word of a message that has others. 会议室 is one word, and 预订会议 two."""
    words = {term for term in weights if is_word(term) and (not is_han(term) or is_chinese_word(term))}
    held = by_code(name=1, applicable=1, body=1)[table] > 0
    shared = held & np.array([is_word(term) and weights[term] >= WORD_WEIGHT for term in known], bool)
    counts = shared.sum(axis=1)
    for row in np.flatnonzero(counts == 2).tolist():
        pair = [known[column] for column in shared[row].nonzero()[0]]
        counts[row] -= any(is_han(a) and a[1] == b[0] and a + b[1] in folded for a, b in permutations(pair))
    return (counts < 2) & (held @ np.array([term in words for term in known], int) < len(words))


def _best_clause(card: Card, weights: dict[str, float]) -> float:
    """The largest share of one clause of the trigger notes that the message says."""
    places, totals = card.clauses
    said: dict[int, float] = {}
    for term in weights.keys() & places.keys():
        for at in places[term]:
            said[at] = said.get(at, 0) + weights[term]
    return max([share / (totals[at] + 0.8) for at, share in said.items()], default=0.0)


def _best(index: Index, scores: np.ndarray, gate: Callable[[Card], bool] | None) -> list[int]:
    slots = np.flatnonzero(scores > 0)
    if gate is None and len(slots) > SHORTLIST:
        slots = slots[scores[slots] >= np.partition(scores[slots], -SHORTLIST)[-SHORTLIST]]
    chosen = []
    for slot in slots[np.argsort(-scores[slots], kind="stable")].tolist():
        if gate is None or gate(index.cards[slot]):
            chosen.append(slot)
            if len(chosen) == SHORTLIST:
                break
    return chosen


@cache
def _presence() -> np.ndarray:
    return np.where(by_code(name=1, applicable=1) > 0, 1, BODY_PRESENCE * (by_code(body=1) > 0))
