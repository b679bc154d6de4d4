"""The four sentences that a skill starts from, and where each belongs in it."""

from dataclasses import astuple, dataclass, replace

from skills.pack.document import Document
from skills.pack.language import language_of
from skills.pack.sections import SECTION_NAMES, split_sections

_WORDS = {
    "zh": ("适用：", "不适用：", "用户提供："),
    "en": ("Applicable: ", "Not applicable: ", "The user brings: "),
}


@dataclass(frozen=True)
class TaskCard:
    says: str = ""
    brings: str = ""
    done: str = ""
    stops: str = ""


def add_card(document: Document, card: TaskCard) -> Document:
    """Add the answers to what is already written, in the language that they are in."""
    language = language_of(" ".join(astuple(card)))
    applicable, not_applicable, brings = _WORDS[language]
    description = document.description
    if card.says and card.says not in description:
        description = f"{applicable}{card.says}\n{description}".strip()
    if card.stops and card.stops not in description:
        description = f"{description}\n{not_applicable}{card.stops}".strip()
    body = document.body
    for kind, answer in (("instructions", card.brings and brings + card.brings), ("done", card.done), ("failure", "")):
        body = _add_line(body, kind, language, "" if answer in body else f"- {answer}\n")
    return replace(document, description=description, body=body)


def _add_line(body: str, kind: str, language: str, line: str) -> str:
    sections = split_sections(body)
    texts = [section.text for section in sections]
    for index, section in enumerate(sections):
        if section.kind == kind:
            if line:
                texts[index] = f"{section.text.rstrip()}\n{line}\n"
            return "".join(texts)
    return f"{body.rstrip()}\n\n## {SECTION_NAMES[kind][language]}\n\n{line}".lstrip("\n")
