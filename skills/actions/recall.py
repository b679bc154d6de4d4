"""The one recall, for every door."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any

from cadau import environment
from cadau.errors import ModelFailed
from cadau.llm import Model
from cadau.workspaces.access import Actor
from cadau.workspaces.actions.spending import model_for
from skills.access.library import Library, library_of, scope_of
from skills.access.published import still_published
from skills.actions.patience import unless_hanging
from skills.actions.usage import count_use
from skills.actions.vectors import embed_now, message_text
from skills.models.skill import Skill
from skills.recall import explanation
from skills.recall.candidates import Candidate, Reason
from skills.recall.cards import Card
from skills.recall.material import Handbook, assemble

if TYPE_CHECKING:
    from skills.recall.index import Index

SELECTOR_SECONDS = environment.seconds("CADAU_SELECTOR_SECONDS", 5)


@dataclass(frozen=True)
class Recall:
    skills: list[Skill]
    """Best first."""
    material: str
    explanation: dict[str, Any]


def recall(
    *,
    actor: Actor,
    message: str,
    previous: Sequence[int] = (),
    only: Collection[int] | None = None,
    selector: bool = True,
    counted: bool = True,
    explain: bool = False,
    read_tool: str = "",
) -> Recall:
    """The skills for one round. A model that is down or slow never fails it: the words alone then answer.

    `previous` are the last round's skills, `only` those that an agent is limited to, and `read_tool` the tool with
    which the model can read a body that was cut.
    """
    from skills.recall.rounds import decide

    library = library_of(actor)
    vector, embedding_failure = _vector(actor, library, message)
    scope = scope_of(actor, only=only, vector=vector)
    decision = decide(library.index, message, scope, previous, _selector(actor) if selector else None)
    skills = still_published(actor, [candidate.id for candidate in decision.recalled])
    with library.index.lock:
        total = int(library.index.among(only).sum())
        material = assemble(_catalog(library.index, decision.candidates, only), total, _handbooks(skills), read_tool)
    if counted:
        count_use(actor, skills)
    why = {}
    if explain:
        meaning = {"used": any(c.similarity is not None for c in decision.candidates), "failure": embedding_failure}
        why = explanation.explain(decision, message) | {"mode": actor.workspace.recall_mode, "embeddings": meaning}
    return Recall(skills, material, why)


def material_for(skills: Sequence[Skill], read_tool: str = "") -> str:
    """The bodies alone, with no catalog. The same versions always give the same text."""
    return assemble((), 0, _handbooks(skills), read_tool)


def _handbooks(skills: Sequence[Skill]) -> list[Handbook]:
    return [Handbook(s.slug, s.name, s.version, s.description, s.body_markdown, sorted(s.files)) for s in skills]


def _vector(actor: Actor, library: Library, message: str) -> tuple[Any, str]:
    from skills.recall.vectors import centred

    try:
        raw = embed_now(actor, library, [message_text(message)] if message.strip() else [])
    except ModelFailed as failure:
        return None, str(failure)
    return centred(raw[0], library.centre) if raw else None, ""


def _selector(actor: Actor) -> Model | None:
    model = model_for(actor.workspace, seconds=SELECTOR_SECONDS) if SELECTOR_SECONDS else None
    if model is None:
        return None

    def ask(messages: list[dict[str, Any]]) -> str:
        with unless_hanging("selector", SELECTOR_SECONDS):
            return model(messages)

    return ask


def _catalog(index: "Index", candidates: list[Candidate], only: Collection[int] | None) -> Iterator[Card]:
    """The likely skills, then the ones written last. A vetoed skill is not injected, even as a line."""
    vetoed = {candidate.id for candidate in candidates if candidate.reason == Reason.VETOED}
    rest = map(index.cards.__getitem__, index.among(only).nonzero()[0][::-1])
    return (card for card in chain((candidate.card for candidate in candidates), rest) if card.id not in vetoed)
