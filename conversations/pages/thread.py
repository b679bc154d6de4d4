"""A conversation's messages, grouped as the page shows them."""

import json
from bisect import bisect
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import QuerySet

from cadau.jobs.models import Job
from cadau.workspaces.access import Actor
from conversations.access.conversations import messages_of
from conversations.access.deposits import cards, deposits_of
from conversations.access.permissions import credentials_of, secrets_in
from conversations.agent import live
from conversations.agent.keyring import names_in
from conversations.models.agent import Tool
from conversations.models.conversation import Conversation, Message, Step
from conversations.models.deposit import Deposit
from conversations.models.round import Credential, Round
from skills.pack.text import excerpt

WINDOW = 100


@dataclass
class Call:
    name: str
    arguments: str
    result: Message | None = None

    @cached_property
    def values(self) -> dict[str, Any]:
        with suppress(ValueError, RecursionError):
            if isinstance(values := json.loads(self.arguments), dict):
                return values
        return {}

    @property
    def subject(self) -> str:
        if self.name == Tool.HTTP:
            return f"{self.values.get('method') or 'GET'} {self.values.get('url', '')}"
        return str(self.values.get("path") or next(iter(self.values.values()), ""))[:200]

    @property
    def details(self) -> str:
        """Every argument but those in the subject. A request reads as it would on the wire: headers, then its body."""
        if self.name != Tool.HTTP or not self.values:
            return _readable(self.values) if self.values else self.arguments
        rest = {name: value for name, value in self.values.items() if name not in ("method", "url")}
        headers = rest.pop("headers") if isinstance(rest.get("headers"), dict) else {}
        blocks = ["\n".join(_readable(f"{name}: {value}") for name, value in headers.items())]
        for name, value in rest.items():
            if value not in (None, "", {}):
                blocks.append(_readable(value) if name in ("json", "body") else f"{name}: {_readable(value)}")
        return "\n\n".join(filter(None, blocks))

    @property
    def secret_names(self) -> list[str]:
        return names_in(self.subject, self.details)

    @property
    def outcome(self) -> str:
        return excerpt(self.result.content.partition("\n")[0], 300).removeprefix("Error: ") if self.result else ""


def _readable(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)
    return text.encode(errors="replace").decode()


@dataclass
class Part:
    """One of the model's messages, or a result whose call is not on the page."""

    message: Message | None
    calls: list[Call] = field(default_factory=list)


@dataclass
class Turn:
    request: Message | None = None
    round: Round | None = None
    parts: list[Part] = field(default_factory=list)
    offers: list[Credential] = field(default_factory=list)
    cards: list[tuple[Deposit, Job | None]] = field(default_factory=list)

    @property
    def draft(self) -> str:
        return live.draft_of(self.round) if self.round else ""

    @property
    def reply(self) -> str:
        return "\n\n".join(part.message.content for part in self.parts if part.message and part.message.content)

    @property
    def has_acted(self) -> bool:
        return any(call.result and call.result.acted for part in self.parts for call in part.calls)

    @property
    def is_calling(self) -> bool:
        return any(call.result and call.result.step == Step.RUNNING for part in self.parts for call in part.calls)


@dataclass
class Window:
    turns: list[Turn]
    earlier: int | None = None  # the id to ask for messages before, when there are some
    has_later: bool = False


def window(actor: Actor, conversation: Conversation, *, before: int | None = None, at: int | None = None) -> Window:
    """The latest messages, those before one, or those around one. A round is never split."""
    every = conversation.messages.exclude(role="system")
    if at:
        before = every.filter(pk__gt=at).values_list("pk", flat=True)[WINDOW // 2 :].first()
    rows = list((every.filter(pk__lt=before) if before else every).reverse().values_list("pk", "round_id")[:WINDOW])
    if not rows:
        return Window([])
    round_ids = {round_id for _pk, round_id in rows if round_id}
    shown = every.filter(pk__range=(rows[-1][0], rows[0][0])) | every.filter(round_id__in=round_ids)
    rounds = conversation.rounds.filter(pk__in=round_ids)
    turns = _turns(actor, rounds, messages_of(conversation).filter(pk__in=shown))
    first = shown.values_list("pk", flat=True)[0]
    return Window(turns, first if every.filter(pk__lt=first).exists() else None, bool(at and before))


def turn_of(actor: Actor, round: Round) -> Turn:
    conversation = round.conversation
    return _turns(actor, conversation.rounds.filter(pk=round.pk), messages_of(conversation).filter(round=round))[0]


def _turns(actor: Actor, rounds: QuerySet[Round], messages: Iterable[Message]) -> list[Turn]:
    # Rounds are read first: if one moves on meanwhile, its page holds the older revision and loads it again.
    by_id = rounds.defer("material").in_bulk()
    offers = list(credentials_of(actor).filter(pasted=True, round__in=list(by_id)).defer("sealed_value"))
    stored = secrets_in(actor.workspace) if offers else {}
    turns: list[Turn] = []
    calls: dict[str, Call] = {}
    starts: list[int] = []
    for message in messages:
        if message.role == "user" or not turns:
            starts.append(message.pk)
        if message.role == "user":
            own = [offer for offer in offers if offer.round_id == message.round_id and offer.name not in stored]
            turns.append(Turn(message, by_id.get(message.round_id), offers=own))
            continue
        turns = turns or [Turn()]
        if message.role == "assistant":
            made = {call["id"]: Call(**call["function"]) for call in message.tool_calls}
            calls |= made
            turns[-1].parts.append(Part(message, list(made.values())))
        elif call := calls.pop(message.tool_call_id, None):
            call.result = message
        else:
            turns[-1].parts.append(Part(None, [Call("", "", message)]))
    if turns:
        _place_deposits(actor, turns, starts, message)
    return turns


def _place_deposits(actor: Actor, turns: list[Turn], starts: list[int], last: Message) -> None:
    """Each under the turn after which it was asked for."""
    asked = deposits_of(actor).filter(conversation_id=last.conversation_id, last_message_id__range=(starts[0], last.pk))
    for card in cards(actor, asked):
        turns[bisect(starts, card[0].last_message_id) - 1].cards.append(card)
