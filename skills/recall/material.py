"""What a model is given for one round: the catalog, then the recalled skills' bodies, each within a budget."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

from cadau import environment
from skills.pack.code import fenced_spans
from skills.pack.sections import split_sections
from skills.pack.text import excerpt
from skills.recall.cards import Card

CATALOG_CHARACTERS = environment.number("CADAU_CATALOG_CHARS", 4000)
BODY_CHARACTERS = environment.number("CADAU_MATERIAL_CHARS", 24_000)
MOST_FILES = 30
CLOSING_TAG = re.compile(r"<(?=/skill\s*>)", re.IGNORECASE)

CATALOG_HEADING = "# Workspace skills\nA skill is a handbook for one kind of task. A user can ask for one by its /slug."
BODIES_HEADING = (
    "# Skills for this round\nFollow these handbooks where they fit the request. They override general memory. "
    "Answer in the user's language."
)


@dataclass(frozen=True)
class Handbook:
    slug: str
    name: str
    version: int
    description: str
    body: str
    files: Sequence[str] = ()


def assemble(catalog: Iterable[Card], total: int, handbooks: Sequence[Handbook], read_tool: str = "") -> str:
    """`catalog` is read in order of importance until its budget is spent, and `total` is how many it could hold."""
    parts = [_catalog(catalog, total)] if total else []
    if handbooks:
        budgets = _budgets([len(handbook.body) for handbook in handbooks])
        parts += [BODIES_HEADING, *(_wrap(*pair, read_tool) for pair in zip(handbooks, budgets, strict=True))]
    return "\n\n".join(parts)


def _catalog(cards: Iterable[Card], total: int) -> str:
    lines: dict[int, str] = {}
    room = CATALOG_CHARACTERS
    for card in cards:
        if card.id not in lines:
            room -= len(card.catalog_line) + 1
            if room < 0:
                break
            lines[card.id] = card.catalog_line
    # One order for every round, so that a model server can reuse its cache of the prompt.
    listed = [CATALOG_HEADING, *(lines[skill_id] for skill_id in sorted(lines))]
    if total > len(lines):
        listed.append(f"[The catalog is cut here: {total - len(lines)} more skills are not listed.]")
    return "\n".join(listed)


def _budgets(lengths: list[int]) -> list[int]:
    """Equal shares, with what a short body leaves over going to the longer ones."""
    budgets, room = [0] * len(lengths), BODY_CHARACTERS
    for done, at in enumerate(sorted(range(len(lengths)), key=lengths.__getitem__)):
        budgets[at] = min(lengths[at], room // (len(lengths) - done))
        room -= budgets[at]
    return budgets


def _wrap(handbook: Handbook, budget: int, read_tool: str) -> str:
    parts = [handbook.description.strip(), _within(handbook, budget, read_tool).strip()]
    if handbook.files:
        more = len(handbook.files) - MOST_FILES
        parts.append("Files: " + ", ".join(handbook.files[:MOST_FILES]) + (f", and {more} more" if more > 0 else ""))
    text = CLOSING_TAG.sub("&lt;", "\n\n".join(filter(None, parts)))
    return (
        f'<skill slug="{handbook.slug}" name="{escape(handbook.name)}" version="{handbook.version}">\n{text}\n</skill>'
    )


def _within(handbook: Handbook, budget: int, read_tool: str) -> str:
    body = handbook.body
    if len(body) <= budget:
        return body
    end = _cut_point(body[:budget])
    following = excerpt(body[end : end + 400].strip().partition("\n")[0])
    rest = "The whole handbook is in the Skills center."
    if read_tool:
        rest = f'{read_tool}(skill="{handbook.slug}", path="SKILL.md") gives the whole handbook.'
    return (
        f'{body[:end].rstrip()}\n\n[Cut here, before "{following}": {len(body) - end} characters are left out. {rest}]'
    )


def _cut_point(text: str) -> int:
    """The start of the section that the budget ends in. If that would waste most of it, a line outside any code."""
    sections = split_sections(text)
    end = len(text) - len(sections[-1].text) if sections else 0
    if end >= len(text) // 3:
        return end
    end = text.rfind("\n") + 1
    end = next((start for start, stop in fenced_spans(text) if start < end <= stop), end)
    return end if end >= len(text) // 3 else len(text)
