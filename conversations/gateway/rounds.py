"""Which skills a request gets, and where. Between requests only ids are kept, in the shared cache."""

from dataclasses import dataclass, field
from typing import Any

from django.core.cache import cache

from cadau.workspaces.access import Actor
from conversations.gateway.chat import Chat, Said
from skills.access.published import still_published
from skills.actions.recall import material_for, recall
from skills.actions.usage import count_use
from skills.models.skill import Skill

KEEP_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Round:
    versions: dict[int, int] = field(default_factory=dict)
    """Of the skills that it was given, by id, best first."""
    carrier: int = 0
    """Which of the user's messages holds their material."""
    conversation_id: int | None = None
    """Where it was stored, if it asked for a deposit."""


def remember(actor: Actor, said: Said, round: Round) -> None:
    cache.set(_key(actor, said), round, KEEP_SECONDS)


def round_before(actor: Actor, chat: Chat) -> Round | None:
    return cache.get(_key(actor, chat.said[-2])) if len(chat.said) > 1 else None


def add_skills(actor: Actor, chat: Chat) -> tuple[dict[str, Any], list[Skill]]:
    """The body to forward, and the skills in it."""
    if not chat.said:
        return chat.body, []
    known = None if chat.opens_round else cache.get(_key(actor, chat.said[-1]))
    skills, carrier = (_kept(actor, known), known.carrier) if known else _recalled(actor, chat)
    remember(actor, chat.said[-1], Round({skill.pk: skill.version for skill in skills}, carrier))
    return (chat.with_material(chat.said[carrier], material_for(skills)) if skills else chat.body), skills


def _recalled(actor: Actor, chat: Chat) -> tuple[list[Skill], int]:
    """While the skills stay the same their material stays where it was, so the whole cached prompt still matches."""
    before = round_before(actor, chat)
    previous = list(before.versions) if before else []
    if before is None and len(chat.said) > 1:
        # The app has trimmed its history, or the cache was emptied.
        guess = recall(actor=actor, message=chat.said[-2].text, selector=False, counted=False)
        previous = [skill.pk for skill in guess.skills]
    skills = recall(actor=actor, message=chat.said[-1].text, previous=previous).skills
    if before and set(previous) == {skill.pk for skill in skills}:
        return sorted(skills, key=lambda skill: previous.index(skill.pk)), before.carrier
    return skills, len(chat.said) - 1


def _kept(actor: Actor, round: Round) -> list[Skill]:
    """Loaded afresh, so that a pause, a rollback or a withdrawal reaches even a round that is under way."""
    skills = still_published(actor, list(round.versions))
    count_use(actor, [skill for skill in skills if skill.version != round.versions[skill.pk]])
    return skills


def _key(actor: Actor, said: Said) -> str:
    return f"gateway:{actor.workspace_id}:{actor.user_id}:{said.digest}"
