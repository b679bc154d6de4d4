"""A skill as recall sees it."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from sys import intern

from skills.pack.text import excerpt
from skills.pack.trigger_notes import TriggerNotes, split_notes
from skills.recall.language import weight
from skills.recall.text import HUMP, fold, is_word, terms, wording

HEADING_START = re.compile(r"^(?=#{1,6} )", re.MULTILINE)
# Headings under which a body says when it is not wanted, and when it is.
SAYS_WHEN_NOT = re.compile(r"not to use|is not|not for|out of scope|不要|不[适適]用|何[时時]不", re.IGNORECASE)
SAYS_WHEN = re.compile(
    r"when to|trigger|use case|[触觸][发發]|[适適]用|[场場]景|情境|何[时時]|(?<!失[败敗])信[号號]", re.IGNORECASE
)
CLAUSE_BREAK = re.compile(r"[,.;:?，。；：？、“”「」\"\n]")
# "Only small talk" excludes small talk.
MERELY = re.compile(r"^(?:[单單]?[纯純]粹?的?|只是|[仅僅])")
# Trigger notes that expect questions, as opposed to tasks.
ANSWERS = re.compile(
    r"[?吗查问哪]|怎么|如何|什么|多少|知道|search|find|look|\b(?:how|what|when|where|why|which)\b(?! the user| a )"
)
OPENING_CHARACTERS = 600
# A shorter body, such as "To do", says nothing of what the skill is about.
LEAST_OPENING = 20
NOTES_CHARACTERS = 1200
CATALOG_NOTES_CHARACTERS = 240
# Less than this is too ordinary to recall or veto by itself: "show me", 帮我看看.
PHRASE_WEIGHT = 0.8


@dataclass(frozen=True)
class Body:
    text: str
    """Without the sections on when not to use the skill."""
    cues: str
    """The sections on when to use it."""


def read_body(body: str) -> Body:
    kept, cues = [], []
    for section in HEADING_START.split(body):
        heading = section[:200].partition("\n")[0] if section.startswith("#") else ""
        if not SAYS_WHEN_NOT.search(heading):
            kept.append(section)
            if SAYS_WHEN.search(heading):
                cues.append(section)
    return Body("".join(kept), "".join(cues))


def gist(name: str, description: str, body: str) -> tuple[str, str]:
    """The two texts whose vectors stand for a skill."""
    notes = f"{name}\n{split_notes(description).applicable}"[:NOTES_CHARACTERS]
    opening = (read_body(body).cues or body).strip()[:OPENING_CHARACTERS]
    return notes, opening if len(opening) >= LEAST_OPENING else notes


def digest(*texts: str) -> str:
    return hashlib.blake2b("\0".join(texts).encode(errors="replace"), digest_size=16).hexdigest()


@dataclass(frozen=True)
class Card:
    """What stays in memory. The parts that only a likely candidate needs are made on first use."""

    id: int
    slug: str
    name: str
    description: str
    function_type: str = ""
    source: str = ""
    paused: bool = False

    @cached_property
    def notes(self) -> TriggerNotes:
        return split_notes(self.description)

    @cached_property
    def catalog_line(self) -> str:
        return f"- {self.name} (/{self.slug}): {excerpt(self.description, CATALOG_NOTES_CHARACTERS)}"

    @cached_property
    def offer(self) -> str:
        """The name and the applicable part, folded."""
        return fold(f"{self.name}\n{self.notes.applicable}")

    @cached_property
    def offered_words(self) -> dict[str, float]:
        """With their weights."""
        return {intern(term): weighs for term in terms(self.offer) if is_word(term) and (weighs := weight(term))}

    @cached_property
    def answers(self) -> bool:
        return bool(ANSWERS.search(self.offer))

    @cached_property
    def clauses(self) -> tuple[dict[str, tuple[int, ...]], list[float]]:
        """Of the applicable part: which clauses each telling term is in, and each clause's weight."""
        places: dict[str, tuple[int, ...]] = {}
        totals = []
        for at, clause in enumerate(CLAUSE_BREAK.split(self.notes.applicable)):
            weights = {intern(term): weighs for term in terms(clause) if (weighs := weight(term))}
            places.update({term: (*places.get(term, ()), at) for term in weights})
            totals.append(sum(weights.values()))
        return places, totals

    @cached_property
    def triggers(self) -> dict[str, str]:
        """The name and the quoted phrases that are particular enough to recall the skill alone, by wording."""
        phrases = {wording(phrase): phrase for phrase in (*self.notes.phrases, self.name, HUMP.sub(" ", self.name))}
        return {said: phrase for said, phrase in phrases.items() if _is_particular(said, phrase)}

    @cached_property
    def keywords(self) -> frozenset[str]:
        """Words that are quoted alone. They are too short to recall the skill outright, but they were chosen for it."""
        return frozenset(said.replace(" ", "") for said in map(wording, self.notes.phrases) if _is_one_word(said))

    @cached_property
    def vetoes(self) -> dict[str, str]:
        """The excluded scenes by wording. One word that the skill also claims for itself excludes nothing."""
        claimed = wording(self.offer)
        scenes = {wording(MERELY.sub("", scene)): scene for scene in self.notes.exclusions}
        return {
            said: scene
            for said, scene in scenes.items()
            if any(map(weight, terms(scene))) and said.strip() and not (_is_one_word(said) and said in claimed)
        }


def _is_one_word(said: str) -> bool:
    return len(said.split()) <= (1 if said.isascii() else 2)


def _is_particular(said: str, phrase: str) -> bool:
    return not _is_one_word(said) and sum(map(weight, set(terms(phrase)))) >= PHRASE_WEIGHT
