"""Whether a new skill nearly duplicates another, and which turn supports each line of a draft."""

import hashlib
import re

from conversations.distil.evidence import Evidence
from conversations.distil.values import likeness, names, numbers, overlap, terms
from conversations.distil.wording import WORDING
from skills.pack.document import Document
from skills.pack.merge import line_key
from skills.pack.sections import SECTION_NAMES
from skills.pack.trigger_notes import split_notes

FIXED_TEXT = [text for table in (*WORDING.values(), *SECTION_NAMES.values()) for text in table.values()]
TEMPLATE_TERMS = terms(re.sub(r"\{\w*\}", " ", " ".join(FIXED_TEXT)))
SUPPORT_CHARS = 1500
SUPPORT_TURNS = 3000


def subject_of(name: str, description: str) -> set[str]:
    return (terms(split_notes(description).applicable) - TEMPLATE_TERMS) | terms(name)


def nearly_duplicates(draft: Document, other: Document) -> bool:
    """Much the same handbook, or the same occasion with a handbook that is half the same."""
    first, second = (terms(one.body) - TEMPLATE_TERMS for one in (draft, other))
    occasion = likeness(subject_of(draft.name, draft.description), subject_of(other.name, other.description))
    return likeness(first, second) >= 0.7 or (occasion >= 0.4 and overlap(first, second) >= 0.6)


def fingerprint(line: str) -> str:
    """Names a line without holding its text, and still names it after the list is renumbered."""
    return hashlib.sha256(line_key(line).encode()).hexdigest()[:16]


def supporting_turns(body: str, evidence: Evidence) -> dict[str, int]:
    """For each line that says something of its own, by fingerprint, the turn that shares the most with it."""
    passages = [(turn, text[:SUPPORT_CHARS]) for turn, text in evidence.passages[:SUPPORT_TURNS]]
    features = [(turn, text, terms(text)) for turn, text in passages]
    found = {}
    for line in body.split("\n"):
        key = line_key(line)
        words, values = terms(key) - TEMPLATE_TERMS, [*names(key), *numbers(key)]
        if not words or key.startswith("#"):
            continue
        scores = [len(words & theirs) + 2 * sum(value in text for value in values) for _turn, text, theirs in features]
        best = max(scores, default=0)
        if best >= max(len(words) / 2, 1):
            found[fingerprint(line)] = features[scores.index(best)][0]
    return found
