"""A skill that a message might want, and why it was or was not recalled."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from skills.recall.cards import Card

MOST_RECALLED = 3
MOST_CANDIDATES = 10


class Reason(StrEnum):
    NAMED = "named"
    FOLLOW_UP = "follow_up"
    PHRASE = "phrase"
    RANKED = "ranked"
    SELECTED = "selected"

    VETOED = "vetoed"
    WEAK = "weak"
    PLAIN_VERB = "plain_verb"
    OUTRANKED = "outranked"
    DECLINED = "declined"


RECALLING = frozenset([Reason.NAMED, Reason.FOLLOW_UP, Reason.PHRASE, Reason.RANKED, Reason.SELECTED])


@dataclass
class Candidate:
    card: Card
    chance: float = 0.0
    reason: Reason = Reason.WEAK
    phrase: str = ""
    """The trigger phrase or name that the message says, or the excluded scene when it is vetoed."""
    similarity: float | None = None
    matched: Callable[[], dict[str, list[str]]] = dict
    """Gives the message's terms that each field holds, which few recalls need."""

    @property
    def id(self) -> int:
        return self.card.id

    @property
    def slug(self) -> str:
        return self.card.slug

    @property
    def name(self) -> str:
        return self.card.name

    @property
    def recalled(self) -> bool:
        return self.reason in RECALLING
