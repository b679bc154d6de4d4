"""A round's decision as plain data, to answer with, or to store and show later."""

from typing import TYPE_CHECKING, Any

from skills.recall.candidates import Candidate, Reason
from skills.recall.language import is_han, weight
from skills.recall.messages import parts_to_read
from skills.recall.text import highlight

if TYPE_CHECKING:
    from skills.recall.rounds import Decision

MOST_WORDS = 12
# A lone Chinese character is shown as a match only when it is rare enough to mean something.
CHARACTER_WEIGHT = 0.3


def explain(decision: "Decision", message: str) -> dict[str, Any]:
    read = parts_to_read(message)[0]
    shown = (_candidate(candidate, read) for candidate in decision.candidates)
    return {
        "candidates": [candidate for candidate in shown if _is_worth_showing(candidate)],
        "selector": {"verdict": decision.selector, "failure": decision.failure},
    }


def _candidate(candidate: Candidate, message: str) -> dict[str, Any]:
    matched = {field: _as_written(message, found) for field, found in candidate.matched().items() if field != "cues"}
    return {
        "id": candidate.id,
        "slug": candidate.slug,
        "name": candidate.name,
        "recalled": candidate.recalled,
        "reason": candidate.reason.value,
        "chance": round(candidate.chance, 3),
        "similarity": None if candidate.similarity is None else round(candidate.similarity, 3),
        "phrase": candidate.phrase,
        "matched": {field: matched.get(field, []) for field in ("name", "applicable", "body", "not_applicable")},
    }


def _is_worth_showing(shown: dict[str, Any]) -> bool:
    """Not one that only shares a common Chinese character."""
    return shown["reason"] != Reason.WEAK or shown["chance"] >= 0.01 or any(shown["matched"].values())


def _as_written(message: str, found: list[str]) -> list[str]:
    """The message's own words for the matched terms."""
    telling = {term for term in found if len(term) > 1 or not is_han(term) or weight(term) >= CHARACTER_WEIGHT}
    pieces = highlight(message, telling) if telling else []
    return list(dict.fromkeys(piece for piece, marked in pieces if marked))[:MOST_WORDS]
