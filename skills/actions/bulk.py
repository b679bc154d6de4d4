"""One action on many skills. Each is a change of its own, so one that is refused does not hold up the rest."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from cadau.errors import Held, Refused
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from skills.models.skill import Skill


@dataclass
class Tally:
    done: int = 0
    held: int = 0
    refused: dict[str, list[str]] = field(default_factory=dict)
    """The skills' names, by the reason."""


def apply_to_each(action: Callable[..., Skill], *, actor: Actor, skills: Iterable[Skill]) -> Tally:
    actor.require_write(Role.EDITOR)
    tally = Tally()
    for skill in skills:
        try:
            action(actor=actor, skill=skill)
            tally.done += 1
        except Held:
            tally.held += 1
        except Refused as refusal:
            tally.refused.setdefault(str(refusal), []).append(skill.name)
    return tally
