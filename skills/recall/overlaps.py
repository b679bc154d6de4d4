"""Pairs of skills whose names and applicable parts say much the same, and so compete for the same messages."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

import numpy as np

from skills.recall.cards import Card

LEAST_SHARE = 0.6
# A term that more skills than this have tells no pair apart, and leaving it out keeps the work linear.
MOST_HOLDERS = 200
# So many skills are compared with all the earlier ones in one step.
BATCH = 64


def overlaps(cards: Sequence[Card]) -> list[tuple[int, int, float]]:
    """Each skill with the earlier one that is most like it, as (id, id, cosine of their weighted terms)."""
    owned = [card.offered_words for card in cards]
    numbers: dict[str, int] = defaultdict(count().__next__)
    # An entry for each term of each skill. Sorted by term, an entry's earlier holders stand just before it.
    terms = np.fromiter(map(numbers.__getitem__, chain.from_iterable(owned)), int)
    order = np.argsort(terms, kind="stable")
    terms = terms[order]
    owners = np.repeat(np.arange(len(cards)), [len(own) for own in owned])[order]
    weights = np.fromiter(chain.from_iterable(own.values() for own in owned), float)[order]
    holders, first = np.bincount(terms)[terms], np.searchsorted(terms, terms)
    weights *= np.log(2 + len(cards) / holders)
    weights /= np.sqrt(np.bincount(owners, weights**2))[owners]
    earlier = (np.arange(len(terms)) - first) * (holders <= MOST_HOLDERS)
    found = []
    for start in range(0, len(cards), BATCH):
        end = start + BATCH
        entries = np.flatnonzero((owners >= start) & (owners < end))
        sizes = earlier[entries]
        own = np.repeat(entries, sizes)
        # For each entry, the run of entries that ends just before it.
        other = np.arange(len(own)) + np.repeat(entries - sizes.cumsum(), sizes)
        pairs = (owners[own] - start) * end + owners[other]
        cosines = np.bincount(pairs, weights[own] * weights[other], BATCH * end).reshape(BATCH, end)
        for row, closest in enumerate(cosines.argmax(axis=1).tolist()):
            if (cosine := float(cosines[row, closest])) >= LEAST_SHARE:
                found.append((cards[closest].id, cards[start + row].id, min(cosine, 1.0)))
    return sorted(found, key=lambda pair: -pair[2])
