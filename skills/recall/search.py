"""The Skills center's search: every word must be there, and the best match comes first."""

from itertools import repeat

import numpy as np

from skills.recall.index import Index, by_code
from skills.recall.language import is_chinese_word, small_talk, stems, weight
from skills.recall.text import HAN_RUN, WORD, fold

MOST_CHARACTERS = 200
PLACES = {"name": 8, "applicable": 6, "not_applicable": 0.5, "body": 1}
# For a piece of a word, which is what a search holds while it is being typed.
PIECE_OPENS_NAME, PIECE_IN_NAME, PIECE_ELSEWHERE = 6, 4, 1


def search(index: Index, query: str) -> list[int]:
    """Ids, of paused skills too. Among equal matches the one written last comes first."""
    folded = fold(query[:MOST_CHARACTERS])
    with index.lock:
        slots = np.fromiter(index.slots.values(), int, len(index.slots))
        total = np.zeros(len(slots))
        for piece, alternatives in _needs(folded):
            _, _, found, codes = index.read(alternatives)
            scores = np.bincount(found, by_code(**PLACES)[codes], len(index.cards))[slots].astype(float)
            texts = map(index.searchable.__getitem__, slots.tolist())
            places = np.fromiter(map(str.find, texts, repeat(piece)), int, len(slots))
            where = [places < 0, places == 0, places < index.name_lengths[slots]]
            scores += np.select(where, [0, PIECE_OPENS_NAME, PIECE_IN_NAME], PIECE_ELSEWHERE)
            slots, total = slots[scores > 0], (total + scores)[scores > 0]
        return index.ids[slots[np.lexsort((-slots, -total))]].tolist()


def _needs(folded: str) -> list[tuple[str, list[str]]]:
    """What a skill must have for each part of the query: that piece of text, or one of some terms."""
    words = WORD.findall(folded)
    needs = [(word, [stem]) for word, stem in zip(words, stems(words), strict=True)]
    for run in HAN_RUN.findall(folded):
        for at, character in enumerate(run):
            # A character belongs to the word before it or after it, so 发票识别 finds 识别发票.
            pairs = [pair for pair in (run[max(at - 1, 0) : at + 1], run[at : at + 2]) if len(pair) == 2]
            known = [pair for pair in pairs if is_chinese_word(pair)]
            needs.append((known[0], pairs) if known else (character, [character]))
    telling = [need for need in needs if small_talk().isdisjoint(need[1]) and any(map(weight, need[1]))]
    return telling or needs or [(folded.strip(), [])]
