"""Text to terms, the same way for skills, messages and searches: English stems, Chinese characters and their pairs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from itertools import groupby, pairwise

from skills.recall.language import glue_words, is_han, simplified, stems

HAN_RUN = re.compile(r"[\u3400-\u9fff]+")
# A word in any other script, with the ending that follows an apostrophe.
WORD = re.compile(r"[^\W_\u3400-\u9fff]+(?:['’][a-z]+)?")
UNIT = re.compile(rf"[\u3400-\u9fff]|{WORD.pattern}")
# The inner boundaries of camelCase and of PDFTool.
HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# Characters that cannot be seen, and accents, which people type or not.
IGNORED = re.compile("[\u00ad\u0300-\u036f\u200b-\u200f\u2060\ufeff]")
# What may stand inside a phrase without making it another: "cancel my order" says "cancel an order".
FILLERS = frozenset(["a", "an", "the", "my", "our", "your", "this", "that", "these", "的", "了"])


def fold(text: str) -> str:
    """Without the differences of case, width, accents and traditional characters."""
    if text.isascii():
        return text.lower()
    return IGNORED.sub("", unicodedata.normalize("NFKD", text)).casefold().replace("’", "'").translate(simplified())


def terms(text: str) -> list[str]:
    """For short texts. Neighbouring English words and the parts of a camelCase word are terms too."""
    folded = fold(text)
    words = stems(WORD.findall(folded))
    telling = [word for word in words if word not in glue_words()] if words else []
    found = words + [f"{first} {second}" for first, second in pairwise(telling)] + _chinese_terms(folded)
    if HUMP.search(text):
        found += stems([fold(part) for word in WORD.findall(text) if HUMP.search(word) for part in HUMP.split(word)])
    return found


def count_terms(text: str) -> Counter[str]:
    """For long texts, in which each distinct word is stemmed once."""
    folded = fold(text)
    counts = Counter(_chinese_terms(folded))
    words = Counter(WORD.findall(folded))
    for stem, count in zip(stems(list(words)), words.values(), strict=True):
        counts[stem] = counts.get(stem, 0) + count
    return counts


def wording(text: str) -> str:
    """A form in which one text says another exactly when it contains it, whatever the inflection or punctuation."""
    return " " + "".join(f"{unit} " for unit in stems(UNIT.findall(fold(text))) if unit not in FILLERS)


def highlight(text: str, wanted: Collection[str]) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is one of the wanted terms."""
    marked = [False] * len(text)
    for word in WORD.finditer(text):
        if any(term in wanted for term in terms(word[0])):
            marked[word.start() : word.end()] = [True] * len(word[0])
    for run in HAN_RUN.finditer(text):
        plain = run[0].translate(simplified())
        for size in (1, 2):
            for at in range(len(plain) - size + 1):
                if plain[at : at + size] in wanted:
                    marked[run.start() + at : run.start() + at + size] = [True] * size
    pieces = groupby(zip(text, marked, strict=True), key=lambda pair: pair[1])
    return [("".join(character for character, _ in piece), is_marked) for is_marked, piece in pieces]


def is_word(term: str) -> bool:
    """As opposed to a pair of English words or a lone Chinese character."""
    return len(term) == 2 if is_han(term) else " " not in term


def _chinese_terms(folded: str) -> list[str]:
    found: list[str] = []
    if not folded.isascii():
        for run in HAN_RUN.findall(folded):
            found += run
            found += map(str.__add__, run, run[1:])
    return found
