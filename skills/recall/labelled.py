"""Labelled sets of skills and messages, the workspaces cut from them, and how well the ranker does on those."""

import gzip
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from cadau.errors import Invalid
from skills.recall import vectors
from skills.recall.cards import Card, gist
from skills.recall.index import Index
from skills.recall.ranker import Scope, rank
from skills.recall.weights import Weights

Embed = Callable[[list[str]], Sequence[vectors.Raw]]
SMALL = 5


@dataclass
class Message:
    text: str
    expect: set[int]
    forbid: set[int]
    """A near miss names the skills that it must not recall, and says nothing about the others."""
    vector: Any = None


@dataclass
class Pool:
    """One workspace, and the messages to try in it."""

    only: set[int] | None
    messages: list[Message]


@dataclass
class LabelledSet:
    name: str
    index: Index
    messages: list[Message]

    def small_pools(self, size: int = SMALL) -> list[Pool]:
        """Each has its own skills' messages and a share of those that want no skill."""
        wanted = sorted({skill_id for message in self.messages for skill_id in message.expect})
        groups = [set(wanted[at : at + size]) for at in range(0, len(wanted), size)]
        idle = [message for message in self.messages if not message.expect and not message.forbid]
        return [
            Pool(group, [m for m in self.messages if group & (m.expect | m.forbid)] + idle[at :: len(groups)])
            for at, group in enumerate(groups)
        ]

    def foreign_pools(self, size: int = SMALL) -> list[Pool]:
        """Small workspaces that are sent requests for skills that they do not have."""
        pools = self.small_pools(size)
        asking = [message for message in self.messages if message.expect]
        return [
            Pool(
                pool.only,
                [
                    Message(m.text, set(), set(), m.vector)
                    for m in asking[at :: len(pools)]
                    if m.expect.isdisjoint(pool.only or ())
                ],
            )
            for at, pool in enumerate(pools)
        ]


@dataclass(frozen=True)
class Figures:
    turn_accuracy: float
    precision: float
    small_accuracy: float
    foreign_spared: float


def load_sets(folder: Path, embed: Embed | None = None) -> list[LabelledSet]:
    places = sorted(path.parent for path in folder.glob("*/messages.jsonl"))
    if not places:
        raise Invalid(f"No folder in {folder} holds a messages.jsonl.")
    centre = vectors.centre_of(embed(vectors.BACKGROUND)) if embed else b""
    return [_load(place, embed, centre) for place in places]


def measure(labelled: LabelledSet, weights: dict[str, Weights], *, meaning: bool) -> Figures:
    def answers(pools: list[Pool]) -> list[tuple[Message, set[int]]]:
        found = []
        for pool in pools:
            for message in pool.messages:
                scope = Scope(pool.only, vector=message.vector if meaning else None, weights=weights)
                found.append((message, {c.id for c in rank(labelled.index, message.text, scope) if c.recalled}))
        return found

    whole = answers([Pool(None, labelled.messages)])
    right = [skill_id in m.expect for m, got in whole if m.expect or not m.forbid for skill_id in got]
    foreign = [not got for _, got in answers(labelled.foreign_pools())]
    return Figures(
        _turn_accuracy(whole), _percent(right), _turn_accuracy(answers(labelled.small_pools())), _percent(foreign)
    )


def _turn_accuracy(answers: list[tuple[Message, set[int]]]) -> float:
    found = [bool(got & message.expect) for message, got in answers if message.expect]
    spared = [not got & (message.forbid or got) for message, got in answers if not message.expect]
    return (_percent(found) + _percent(spared)) / 2


def _percent(outcomes: list[bool]) -> float:
    return 100 * mean(outcomes or [0])


def _load(place: Path, embed: Embed | None, centre: bytes) -> LabelledSet:
    try:
        skills = _lines(next(place.glob("skills.jsonl*"), place / "skills.jsonl"))
        ids = {skill["name"]: skill_id for skill_id, skill in enumerate(skills)}
        texts = [(skill["name"], skill["description"], skill.get("body", "")) for skill in skills]
        messages = [
            Message(
                row["message"], {ids[name] for name in row["expect"]}, {ids[name] for name in row.get("forbid", [])}
            )
            for row in _lines(place / "messages.jsonl")
        ]
    except (OSError, ValueError, KeyError) as fault:
        raise Invalid(f"{place} is not a labelled set: {type(fault).__name__}: {fault}") from None
    index = Index()
    for skill_id, (name, description, body) in enumerate(texts):
        index.put(Card(skill_id, str(skill_id), name, description), body)
        if embed:
            notes, opening = embed(list(gist(name, description, body)))
            index.put_vector(skill_id, vectors.skill_vector(notes, opening, centre))
    if embed:
        for message, raw in zip(messages, embed([message.text for message in messages]), strict=True):
            message.vector = vectors.centred(raw, centre)
    return LabelledSet(place.name, index, messages)


def _lines(path: Path) -> list[Any]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in data.splitlines() if line.strip()]
