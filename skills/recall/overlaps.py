"""Pairs of skills whose names and applicable parts say much the same, and so compete for the same messages."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from skills.recall.cards import Card
from skills.recall.language import weight

LEAST_SHARE = 0.6
# A term that more skills than this have tells no pair apart, and leaving it out keeps the work linear.
MOST_HOLDERS = 200


def overlaps(cards: Sequence[Card]) -> list[tuple[int, int, float]]:
    """Each skill with the earlier one that is most like it, as (id, id, cosine of their weighted terms)."""
    holders: dict[str, list[int]] = defaultdict(list)
    owned = [card.offered_words for card in cards]
    for at, own in enumerate(owned):
        for term in own:
            holders[term].append(at)
    squares = {term: (weight(term) * np.log(2 + len(cards) / len(held))) ** 2 for term, held in holders.items()}
    lengths = np.sqrt([sum(squares[term] for term in own) or 1 for own in owned])
    shared = {term: np.array(held) for term, held in holders.items() if 1 < len(held) <= MOST_HOLDERS}
    found = []
    for at, own in enumerate(owned):
        if at and (common := [term for term in own if term in shared]):
            others = np.concatenate([shared[term] for term in common])
            products = np.repeat([squares[term] for term in common], [len(shared[term]) for term in common])
            cosines = np.bincount(others, products)[:at] / (lengths[:at] * lengths[at])
            if cosines.max() >= LEAST_SHARE:
                found.append((cards[int(cosines.argmax())].id, cards[at].id, min(float(cosines.max()), 1.0)))
    return sorted(found, key=lambda pair: -pair[2])
