"""An inverted index of one workspace's skills, to which a skill is added or removed without touching the others."""

import threading
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache, partial

import numpy as np

from skills.recall.cards import Card, digest, read_body
from skills.recall.text import count_terms, fold, terms

# A posting is one integer: the skill's slot, then how strongly each field holds the term, as (shift, highest value).
FIELDS = {"body": (0, 31), "cues": (5, 7), "applicable": (8, 63), "name": (14, 1), "not_applicable": (15, 1)}
SLOT_SHIFT = 16
CODE_MASK = (1 << SLOT_SHIFT) - 1
# BM25's k1 and b for each long field, and a usual length. A workspace's own average would shift with every new skill.
SATURATION = {"body": (3, 0.75, 800), "cues": (1, 0.5, 150), "applicable": (1, 0.5, 40)}


def strength(codes: np.ndarray, field: str) -> np.ndarray:
    """From 0 to 1."""
    shift, highest = FIELDS[field]
    return ((codes >> shift) & highest) / highest


class Index:
    """Hold `lock` around any use of an index that threads share."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.cards: list[Card] = []
        self.slots: dict[int, int] = {}
        self.by_slug: dict[str, int] = {}
        self.postings: dict[str, array[int]] = defaultdict(partial(array, "q"))
        self.digests: dict[int, str] = {}
        self.ids = np.zeros(0, int)
        self.live = np.zeros(0, bool)
        self.searchable: dict[int, str] = {}
        self.name_lengths = np.zeros(0)
        self.body_lengths = np.zeros(0)
        self.vectors = np.zeros((0, 0), np.float32)
        self.has_vector = np.zeros(0, bool)

    def put(self, card: Card, body: str = "") -> None:
        """Add a skill or replace it. New text takes a new slot, and what the old slot left behind is never read."""
        text = digest(card.name, card.description, body)
        if self.digests.get(card.id) != text:
            self.remove(card.id)
            self.slots[card.id] = self._add(card, body)
            self.digests[card.id] = text
        slot = self.slots[card.id]
        self._forget_slug(self.cards[slot])
        self.cards[slot] = card
        self.searchable[slot] = fold("\n".join([card.name, card.slug, card.function_type, card.description]))
        self.name_lengths[slot] = len(card.name)
        self.by_slug[card.slug] = card.id
        self.live[slot] = not card.paused

    def remove(self, skill_id: int) -> None:
        if skill_id in self.slots:
            self._forget_slug(self.card(skill_id))
            self.live[self.slots.pop(skill_id)] = False
            del self.digests[skill_id]

    def put_vector(self, skill_id: int, vector: np.ndarray | bytes) -> None:
        row = np.frombuffer(vector, np.float32)
        if self.vectors.shape[1] != len(row):
            self.forget_vectors(len(row))
        self.vectors[self.slots[skill_id]] = row
        self.has_vector[self.slots[skill_id]] = True

    def forget_vectors(self, dimensions: int = 0) -> None:
        self.vectors = np.zeros((len(self.live), dimensions), np.float32)
        self.has_vector[:] = False

    @property
    def is_wasteful(self) -> bool:
        """Whether so much was replaced or removed that it is time to build it anew."""
        return len(self.cards) > 2 * len(self.slots) + 500

    def card(self, skill_id: int) -> Card:
        return self.cards[self.slots[skill_id]]

    def is_live(self, skill_id: int) -> bool:
        with self.lock:
            return skill_id in self.slots and not self.card(skill_id).paused

    def among(self, only: Collection[int] | None) -> np.ndarray:
        """For each slot, whether its skill may be recalled."""
        if only is None:
            return self.live
        chosen = np.zeros_like(self.live)
        chosen[[self.slots[skill_id] for skill_id in only if skill_id in self.slots]] = True
        return chosen & self.live

    def read(self, wanted: Iterable[str]) -> tuple[list[str], np.ndarray, np.ndarray, np.ndarray]:
        """The wanted terms that some skill has, how many postings each has, and all those postings' slots and codes."""
        known = [term for term in wanted if term in self.postings]
        lists = [self.postings[term] for term in known]
        postings = np.frombuffer(b"".join(lists), np.int64)
        return known, np.array([len(found) for found in lists], int), postings >> SLOT_SHIFT, postings & CODE_MASK

    def snapshot(self, wanted: Iterable[str]) -> "Index":
        """A private copy that knows only the wanted terms, in which to try a change."""
        other = Index()
        with self.lock:
            for name in vars(self).keys() - {"lock", "postings"}:
                setattr(other, name, getattr(self, name).copy())
            other.postings.update({term: self.postings[term][:] for term in wanted if term in self.postings})
        return other

    def _add(self, card: Card, body: str) -> int:
        slot = len(self.cards)
        self.cards.append(card)
        if slot == len(self.live):
            self._grow()
        self.ids[slot] = card.id
        parts = read_body(body)
        body_counts = count_terms(parts.text)
        self.body_lengths[slot] = body_counts.total()
        codes = _codes("body", body_counts)
        offered = _codes("applicable", Counter(terms(card.notes.applicable)))
        named = dict.fromkeys(terms(card.name), 1 << FIELDS["name"][0])
        excluded = set(terms(card.notes.not_applicable)) - offered.keys() - named.keys()
        against = dict.fromkeys(excluded, 1 << FIELDS["not_applicable"][0])
        for field in (_codes("cues", count_terms(parts.cues)), offered, named, against):
            for term, code in field.items():
                codes[term] = codes.get(term, 0) | code
        postings, base = self.postings, slot << SLOT_SHIFT
        for term, code in codes.items():
            postings[term].append(base | code)
        return slot

    def _forget_slug(self, card: Card) -> None:
        if self.by_slug.get(card.slug) == card.id:
            del self.by_slug[card.slug]

    def _grow(self) -> None:
        more = len(self.live) // 2 + 8
        self.ids = np.pad(self.ids, (0, more))
        self.live = np.pad(self.live, (0, more))
        self.has_vector = np.pad(self.has_vector, (0, more))
        self.name_lengths = np.pad(self.name_lengths, (0, more))
        self.body_lengths = np.pad(self.body_lengths, (0, more))
        self.vectors = np.pad(self.vectors, ((0, more), (0, 0)))


def _codes(field: str, counts: Counter[str]) -> dict[str, int]:
    (shift, highest), (k1, b, usual) = FIELDS[field], SATURATION[field]
    length = (
        sum(count for term, count in counts.items() if " " not in term) if field == "applicable" else counts.total()
    )
    damping = k1 * (1 - b + b * length / usual)
    by_count = {count: max(round(highest * count / (count + damping)), 1) << shift for count in set(counts.values())}
    return {term: by_count[count] for term, count in counts.items()}


@cache
def by_code(**weights: float) -> np.ndarray:
    """A table from a posting's code to the weighted sum of its fields, to score many postings in one step."""
    codes = np.arange(CODE_MASK + 1)
    return sum((factor * strength(codes, field) for field, factor in weights.items()), np.zeros(len(codes)))
