"""Ranking any short texts against a question, such as the passages of an agent's knowledge."""

from collections import Counter
from collections.abc import Sequence
from math import log

from skills.recall.language import weight
from skills.recall.messages import parts_to_read
from skills.recall.text import count_terms, is_word, terms

# BM25's usual constants, and a usual passage's length in characters.
K1, B, USUAL_LENGTH = 1.2, 0.75, 600


def best_passages(query: str, passages: Sequence[str], limit: int) -> list[int]:
    """The positions of the passages that share a telling word with the query, best first."""
    weights = {term: weighs for term in terms(parts_to_read(query)[0]) if " " not in term and (weighs := weight(term))}
    found = [_count(passage, weights) for passage in passages]
    spread = Counter(term for counts in found for term in counts)
    scores = {}
    for at, counts in enumerate(found):
        if any(is_word(term) and weights[term] >= 0.3 for term in counts):
            damping = K1 * (1 - B + B * len(passages[at]) / USUAL_LENGTH)
            scores[at] = sum(
                weights[term] * log(1 + (len(passages) + 1) / spread[term]) * count / (count + damping)
                for term, count in counts.items()
            )
    return sorted(scores, key=lambda at: -scores[at])[:limit]


def _count(passage: str, wanted: dict[str, float]) -> dict[str, int]:
    counts = count_terms(passage)
    return {term: counts[term] for term in wanted.keys() & counts.keys()}
