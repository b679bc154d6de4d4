import math
import random
from collections import Counter

import pytest

from skills.recall.cards import Card
from skills.recall.overlaps import BATCH, LEAST_SHARE, overlaps

WORDS = ["invoice", "refund", "parcel", "ledger", "roster", "payroll", "backup", "发票", "报销", "合同", "库存"]


@pytest.mark.parametrize("size", [0, 1, BATCH, 2 * BATCH + 3])
def test_overlaps_are_those_found_by_comparing_every_pair(size):
    draw = random.Random(size)
    cards = [Card(at, str(at), "", ", ".join(draw.sample(WORDS, draw.randrange(7)))) for at in range(size)]
    holders = Counter(term for card in cards for term in card.offered_words)
    units = []
    for card in cards:
        weights = {term: weighs * math.log(2 + size / holders[term]) for term, weighs in card.offered_words.items()}
        units.append({term: weighs / math.hypot(*weights.values()) for term, weighs in weights.items()})

    def cosine(one, other):
        return sum(weighs * units[other].get(term, 0) for term, weighs in units[one].items())

    best = {at: max(cosine(at, earlier) for earlier in range(at)) for at in range(1, size)}
    expected = pytest.approx({at: share for at, share in best.items() if share >= LEAST_SHARE})
    found = overlaps(cards)
    assert {later: share for _, later, share in found} == expected
    assert {later: cosine(earlier, later) for earlier, later, _ in found if earlier < later} == expected
