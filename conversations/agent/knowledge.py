"""The parts of an agent's knowledge that a round is given."""

from collections.abc import Iterator
from dataclasses import dataclass

from conversations.models.agent import Agent, Knowledge
from skills.pack.sections import split_sections

PASSAGE_CHARACTERS = 900
MOST_PASSAGES = 6
# Overrides up to this size are given whole: a rule that must win cannot depend on sharing a word with the message.
WHOLE_OVERRIDES = 8000


@dataclass(frozen=True)
class Passage:
    title: str
    text: str
    overrides: bool


def relevant_passages(agent: Agent, message: str, earlier_message: str = "") -> list[Passage]:
    """In the documents' own order. A message that matches nothing, such as "and in May?", borrows the one before."""
    from skills.recall.passages import best_passages

    whole, passages, room = [], [], WHOLE_OVERRIDES
    for document in agent.knowledge.all():
        if document.overrides and len(document.text) <= room:
            whole.append(Passage(document.title, document.text.strip(), True))
            room -= len(document.text)
        else:
            passages += [Passage(document.title, text, document.overrides) for text in _split(document)]
    if not passages:
        return whole
    texts = [f"{passage.title}\n{passage.text}" for passage in passages]
    best = best_passages(message, texts, MOST_PASSAGES)
    if not best and earlier_message:
        best = best_passages(earlier_message, texts, MOST_PASSAGES)
    return whole + [passages[position] for position in sorted(best)]


def _split(document: Knowledge) -> Iterator[str]:
    """Pieces that end at a paragraph, a line or a sentence, each under its section's heading."""
    for section in split_sections(document.text):
        text, start = section.text.strip(), 0
        while start < len(text):
            piece = text[start : start + PASSAGE_CHARACTERS]
            if start + len(piece) < len(text):
                ends = (piece.rfind(mark, PASSAGE_CHARACTERS // 3) for mark in ("\n\n", "\n", "。", ". ", " "))
                piece = piece[: next((end + 1 for end in ends if end > 0), len(piece))]
            heading = f"## {section.title[:100]} (continued)\n" if start and section.title else ""
            if piece.strip():
                yield heading + piece.strip()
            start += len(piece)
