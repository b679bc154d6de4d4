"""What a running round writes. A thread whose round was stopped or restarted gets Superseded instead."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.events import Action
from audit.record import record
from cadau import keys
from cadau.llm import ToolCall
from cadau.workspaces.access import Actor
from conversations.access.conversations import files_in
from conversations.access.permissions import CREDENTIAL_LIFE, secret_row, secrets_in
from conversations.actions.deposits import deposit_if_asked
from conversations.agent import limits
from conversations.agent.files import File, free_name
from conversations.agent.keyring import Keyring
from conversations.agent.vault import conceal, keyring_for
from conversations.models.conversation import Attachment, Message, Step
from conversations.models.permissions import pack_digest
from conversations.models.round import OPEN, Credential, Round, Status
from skills.models.skill import Skill
from skills.pack.secret_context import Said

if TYPE_CHECKING:
    from conversations.agent.web import Request

# A running round's process says that it is alive several times within this.
SILENCE = timedelta(seconds=20)
NOT_RUN = "Error: this call was not run."
UNKNOWN = "Error: the round ended while this call ran. It may or may not have taken effect: check before repeating it."


class Superseded(Exception):
    pass


def advance(round: Round, *, during: Iterable[str] = (Status.RUNNING,), **fields: Any) -> None:
    """Change the round and tell its pages. Call it first in a transaction: it also locks the round's row."""
    current = Round.objects.filter(pk=round.pk, attempt=round.attempt, status__in=during)
    if not current.update(revision=F("revision") + 1, alive_at=timezone.now(), **fields):
        raise Superseded
    for name, value in fields.items():
        setattr(round, name, value)


def remember(round: Round, found: dict[str, str], **origin: Any) -> None:
    Credential.objects.bulk_create(
        Credential(round=round, name=name, sealed_value=keys.encrypt(value), **origin)
        for name, value in list(found.items())[:50]
    )


def attach(message: Message, files: Sequence[File], keyring: Keyring) -> list[str]:
    """Store files whose text is already masked, and give the names that they got."""
    taken = set(files_in(message.conversation)) if files else set()
    rows = []
    for file in files:
        data, name = keyring.mask_bytes(file.data), free_name(keyring.mask(file.name), taken)
        kinds = {"kind": file.kind, "media_type": file.media_type}
        rows.append(Attachment(message=message, name=name, size=len(data), data=data, **kinds))
    return [row.name for row in Attachment.objects.bulk_create(rows)]


def conceal_with_files(said: Said, files: Sequence[File], keyring: Keyring) -> tuple[str, list[File], dict[str, str]]:
    """A text file keeps its own bytes unless it holds a secret."""
    originals = [file.text for file in files]
    (text, *texts), found = conceal([said, *map(Said, originals)], keyring)
    triples = zip(files, originals, texts, strict=True)
    return text, [file if old == new else File(file.name, new.encode()) for file, old, new in triples], found


@transaction.atomic
def answer_with_deposit(*, actor: Actor, round: Round, message: str) -> bool:
    """If the message asks for a deposit, start it and end the round. A round that was stopped starts none."""
    asked = deposit_if_asked(actor=actor, conversation=round.conversation, message=message)
    if asked:
        advance(round, status=Status.DONE, intent=asked.intent, job_id=asked.job and asked.job.pk)
        Message.objects.create(conversation=round.conversation, round=round, role="assistant", content=asked.reply)
    return asked is not None


def save_reply(*, actor: Actor, round: Round, text: str, calls: Sequence[ToolCall], hosts: Sequence[str]) -> None:
    """A turn of the model's. With no calls it ends the round. `hosts` has the host that each call is for, if any."""
    keyring = keyring_for(actor, round)
    # The model has read only masked text, so an odd word that it uses in passing is no secret.
    (text, *arguments), found = conceal([Said(text), *(Said(call.arguments) for call in calls)], keyring)
    with transaction.atomic():
        advance(round, draft="", status=Status.RUNNING if calls else Status.DONE)
        reply = Message.objects.create(
            conversation_id=round.conversation_id, round=round, role="assistant", content=text
        )
        ids: set[str] = set()
        for call, masked, host in zip(calls, arguments, hosts, strict=True):
            # A secret that the model wrote itself, such as a new user's password, must still reach its host.
            remember(round, {name: found.pop(name) for name in list(found) if f"${{{name}}}" in masked}, host=host)
            call_id = call.id if call.id not in ids else f"{call.id}_{len(ids)}"
            ids.add(call_id)
            reply.tool_calls.append(ToolCall(call_id, call.name, masked).as_dict())
            answer = {"role": "tool", "tool_call_id": call_id, "content": NOT_RUN, "step": Step.PENDING}
            Message.objects.create(conversation_id=round.conversation_id, round=round, **answer)
        if calls:
            reply.save(update_fields=["tool_calls"])


@transaction.atomic
def await_confirmation(*, round: Round, step: Message) -> None:
    advance(round, status=Status.WAITING)
    Message.objects.filter(pk=step.pk).update(step=Step.WAITING)


@transaction.atomic
def begin_step(*, round: Round, step: Message) -> None:
    advance(round)
    Message.objects.filter(pk=step.pk).update(step=Step.RUNNING, content=UNKNOWN)


def finish_step(
    *,
    actor: Actor,
    round: Round,
    step: Message,
    arguments: str,
    text: str,
    failed: bool,
    files: Sequence[File] = (),
    host: str = "",
) -> None:
    """Also after the round was stopped: what a call did belongs in the record either way."""
    keyring = keyring_for(actor, round)
    # The margin keeps whole a secret that straddles the cut.
    said = Said(keyring.mask(text)[: limits.RESULT_CHARACTERS * 2], "tool", arguments)
    text, files, found = conceal_with_files(said, files, keyring)
    if len(text) > limits.RESULT_CHARACTERS:
        text = f"{text[: limits.RESULT_CHARACTERS]}\n[The rest is cut.]"
    with transaction.atomic():
        Round.objects.filter(pk=round.pk).update(revision=F("revision") + 1)
        if not Message.objects.filter(pk=step.pk).exists():
            raise Superseded
        remember(round, found, host=host)
        if names := attach(step, files, keyring):
            text = f"{text.rstrip()}\n\n[The user can download: {', '.join(names)}]"
        Message.objects.filter(pk=step.pk).update(step=Step.FAILED if failed else Step.DONE, content=text.strip())


@transaction.atomic
def note_request(*, actor: Actor, round: Round, step: Message, request: "Request") -> None:
    """Just before a request leaves."""
    advance(round)
    if request.changes_something:
        Message.objects.filter(pk=step.pk).update(acted=True)
    for name in set(request.secret_names) & set(secrets_in(actor.workspace)):
        where = {"host": str(request.origin), "method": request.method}
        by = {"agent_id": round.conversation.agent_id, "skill_ids": round.skill_ids}
        record(actor, Action.SECRET_USED, secret_row(actor, name), **where, **by)


def note_script_run(*, actor: Actor, skill: Skill, path: str, exit_code: int) -> None:
    digest = pack_digest(skill.files)
    record(actor, Action.SCRIPT_RUN, skill, path=path, version=skill.version, digest=digest, exit_code=exit_code)


@transaction.atomic
def end_round(*, round: Round, status: str, error: str = "") -> None:
    """End it early. What the model had written stays, as a message."""
    advance(round, during=OPEN, status=status, error=error)
    row = Round.objects.filter(pk=round.pk)
    if draft := row.values_list("draft", flat=True).get():
        row.update(draft="")
        Message.objects.create(conversation_id=round.conversation_id, round=round, role="assistant", content=draft)
    round.messages.filter(step__in=[Step.WAITING, Step.CONFIRMED]).update(step=Step.PENDING)
    round.messages.filter(step=Step.RUNNING).update(step=Step.FAILED)


def save_draft(*, round: Round, draft: str) -> None:
    Round.objects.filter(pk=round.pk, attempt=round.attempt, status=Status.RUNNING).update(draft=draft)


def keep_alive(round_ids: Iterable[int]) -> None:
    now = timezone.now()
    due = Round.objects.filter(pk__in=round_ids, status=Status.RUNNING, alive_at__lt=now - SILENCE / 5)
    if due.exists():
        due.update(alive_at=now)


def end_abandoned(rounds: QuerySet[Round]) -> None:
    """Rounds whose process died."""
    for round in rounds.filter(status=Status.RUNNING, alive_at__lt=timezone.now() - SILENCE):
        with suppress(Superseded):
            error = _("The server stopped while this reply was being written.")
            end_round(round=round, status=Status.FAILED, error=error)


def forget_old_credentials() -> None:
    Credential.objects.filter(created_at__lt=timezone.now() - CREDENTIAL_LIFE).delete()
