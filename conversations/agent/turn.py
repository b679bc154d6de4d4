"""Playing a round: recall, then the model and its tools in turn, until it answers or must wait for the user."""

import copy
import logging
import re
import threading
from contextlib import closing, suppress
from typing import Any

from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from audit.record import current_request_id
from cadau import llm
from cadau.database import outage, release_connection
from cadau.errors import Fault, ModelFailed, Refused
from cadau.workspaces.access import Actor, still_allowed
from cadau.workspaces.actions.spending import meter, require_under_cap
from cadau.workspaces.endpoints import chat_endpoint
from conversations.access.conversations import call_of
from conversations.actions import steps
from conversations.agent import limits, live
from conversations.agent.calls import Arguments
from conversations.agent.history import Chat, history_for, size_of
from conversations.agent.keyring import Keyring
from conversations.agent.material import gather
from conversations.agent.tools import Result, Toolbox
from conversations.agent.vault import keyring_for
from conversations.models.conversation import Message, Step
from conversations.models.round import Round, Status
from skills.pack.thinking import strip_thinking

# How model servers say that a prompt does not fit. They share no code for it.
OVERFLOW = re.compile(r"context[ _](length|size|window)|prompt is too long|input length", re.IGNORECASE)

logger = logging.getLogger(__name__)


def start(actor: Actor, round: Round) -> None:
    """Play it on a thread of its own, so that it goes on when the page is closed."""
    language, request_id = translation.get_language(), current_request_id.get()
    own, zone = copy.copy(round), timezone.get_current_timezone()

    def run() -> None:
        current_request_id.set(request_id)
        # A failure is on the round by now, and in the log if it was a fault.
        with closing(connection), translation.override(language), timezone.override(zone), suppress(Exception):
            play(actor, own)

    if round.status == Status.RUNNING:
        threading.Thread(target=run, name=f"round-{round.pk}", daemon=True).start()


def play(actor: Actor, round: Round) -> None:
    """A failure ends the round with its cause, and is raised."""
    if round.status != Status.RUNNING:
        return
    with live.writing(round) as writer, suppress(steps.Superseded):
        try:
            _Player(actor, round, writer).play()
        except steps.Superseded:
            raise
        except Exception as error:
            refusal = error if isinstance(error, Refused) else outage(error)
            cause = str(refusal or Fault())
            if refusal is None:
                logger.exception("Round %s failed", round.pk)
            with suppress(DatabaseError):
                writer.save()
                steps.end_round(round=round, status=Status.FAILED, error=writer.keyring.mask(cause))
            raise
        finally:
            with suppress(DatabaseError):
                live.look(round.pk)


class _Player:
    def __init__(self, actor: Actor, round: Round, writer: live.Writer) -> None:
        self.actor, self.round, self.writer = actor, round, writer
        # Some servers want a turn's reasoning back along with its tool results. It is never stored.
        self.reasoning: dict[str, str] = {}
        self.room = limits.HISTORY_CHARACTERS

    def play(self) -> None:
        round = self.round
        if not round.material:
            request = round.messages.get(role="user")
            if steps.answer_with_deposit(actor=self.actor, round=round, message=request.content):
                return
            steps.advance(round, **gather(self.actor, round, request))
            live.look(round.pk)
        endpoint = chat_endpoint()
        if endpoint is None:
            steps.end_round(round=round, status=Status.NO_MODEL)
            return
        # Each confirmation gives the round a new allowance: a person has just looked at it.
        for _turn in range(limits.MODEL_TURNS):
            for step in round.messages.filter(step__in=[Step.PENDING, Step.CONFIRMED]):
                self._take(step)
                live.look(round.pk)
                if round.status != Status.RUNNING:
                    return
            self._ask(endpoint)
            live.look(round.pk)
            if round.status != Status.RUNNING:
                return
        message = _("The agent used its %(limit)s turns without finishing. Tell it to go on, or ask for less.")
        raise ModelFailed(message % {"limit": limits.MODEL_TURNS})

    def _ask(self, endpoint: llm.Endpoint) -> None:
        """A model with a small context gets less of the past, for as long as there is some to leave out."""
        history = history_for(self.round, self.room)
        while True:
            try:
                return self._stream(endpoint, history)
            except ModelFailed as failure:
                if not OVERFLOW.search(str(failure)):
                    raise
                self.room = size_of(history) // 2
                if len(shorter := history_for(self.round, self.room)) >= len(history):
                    raise
                history = shorter

    def _stream(self, endpoint: llm.Endpoint, history: list[Chat]) -> None:
        actor, round, writer = self.actor, self.round, self.writer
        still_allowed(actor)
        require_under_cap(actor.workspace)
        writer.keyring = keyring_for(actor, round)
        messages: list[dict[str, Any]] = [{"role": "system", "content": round.material}, *history]
        for message in messages:
            _mask(message, writer.keyring)
            if message.get("tool_calls") and (thinking := self.reasoning.get(message["tool_calls"][0]["id"])):
                message["reasoning_content"] = thinking
        tools = Toolbox(actor, round).schemas()
        release_connection()
        events = llm.stream(
            endpoint,
            messages,
            tools=tools,
            seconds=limits.REPLY_SECONDS,
            on_usage=lambda usage: meter(actor.workspace, usage),
        )
        with closing(events):
            for event in events:
                if isinstance(event, llm.Reply):
                    self._store(event)
                else:
                    writer.add(event)

    def _store(self, reply: llm.Reply) -> None:
        text, calls = strip_thinking(reply.text).strip(), reply.tool_calls
        if not text and not calls:
            raise ModelFailed(_("The model gave an empty reply."))
        if len(calls) > limits.CALLS_A_TURN:
            raise ModelFailed(_("The model made over %(limit)s calls at once.") % {"limit": limits.CALLS_A_TURN})
        if calls:
            self.reasoning[calls[0].id] = reply.thinking
        with self.writer.storing():
            steps.save_reply(actor=self.actor, round=self.round, text=text, calls=calls, hosts=list(map(_host, calls)))

    def _take(self, step: Message) -> None:
        still_allowed(self.actor)
        call = call_of(step)
        try:
            plan = Toolbox(self.actor, self.round).plan(step, call["name"], call["arguments"])
            if plan.needs_confirmation and step.step != Step.CONFIRMED:
                steps.await_confirmation(round=self.round, step=step)
                return
            steps.begin_step(round=self.round, step=step)
            live.look(self.round.pk)
            release_connection()
            result = plan.run()
        except Refused as refusal:
            result = Result(f"Error: {refusal}", failed=True)
        steps.finish_step(actor=self.actor, round=self.round, step=step, arguments=call["arguments"], **vars(result))


def _host(call: llm.ToolCall) -> str:
    try:
        return str(Arguments(call.arguments).request().origin)
    except Refused:
        return ""


def _mask(message: dict[str, Any], keyring: Keyring) -> None:
    """A value may have been written down before it was stored as a secret."""
    parts = message["content"] if isinstance(message["content"], list) else []
    places = [(message, "content"), *((part, "text") for part in parts)]
    for holder, key in [*places, *((call["function"], "arguments") for call in message.get("tool_calls", []))]:
        if isinstance(holder.get(key), str):
            holder[key] = keyring.mask(holder[key])
