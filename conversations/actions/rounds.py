"""What the user does to a round. Whoever gets back a running round hands it to `agent.turn` to be played."""

from collections.abc import Sequence
from contextlib import suppress

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.events import Action
from audit.record import record
from cadau.errors import Conflict, Invalid, TooLarge
from cadau.validation import require_storable
from cadau.workspaces.access import Actor
from cadau.workspaces.actions.spending import admit
from conversations.access.conversations import call_of
from conversations.actions.conversations import create_conversation, require_own
from conversations.actions.steps import (
    Superseded,
    advance,
    attach,
    conceal_with_files,
    end_abandoned,
    end_round,
    remember,
)
from conversations.agent import limits, live
from conversations.agent.calls import Arguments
from conversations.agent.files import File
from conversations.agent.vault import conceal, keyring_for
from conversations.models.agent import Agent
from conversations.models.conversation import Conversation, Message, Step
from conversations.models.round import Round, Status
from skills.pack.limits import check_size
from skills.pack.secret_context import QUESTION_TURNS, Said, open_question
from skills.pack.text import excerpt, unix_lines

DECLINED = "Error: the user declined this request. Do not send it again unless they ask."


def send_message(
    *,
    actor: Actor,
    conversation: Conversation | None,
    content: str,
    files: Sequence[File] = (),
    agent: Agent | None = None,
) -> Round:
    """Store the user's message. With no conversation it starts one, with `agent`."""
    if conversation:
        require_own(actor, conversation)
        end_abandoned(conversation.rounds.all())
    _check(content, has_files=bool(files))
    live.require_room()
    admit(actor)
    keyring = keyring_for(actor, conversation.rounds.last() if conversation else None)
    said = _said(content, conversation.messages.all() if conversation else Message.objects.none())
    content, files, pasted = conceal_with_files(said, files, keyring)
    with transaction.atomic():
        conversation = conversation or create_conversation(actor=actor, agent=agent)
        _touch(conversation)
        # Typing instead of confirming means no.
        for waiting in conversation.rounds.filter(status=Status.WAITING):
            waiting.messages.filter(step=Step.WAITING).update(step=Step.DECLINED, content=DECLINED)
            with suppress(Superseded):
                end_round(round=waiting, status=Status.STOPPED)
        if conversation.rounds.filter(status=Status.RUNNING).exists():
            raise Conflict(_("A reply is still being written. Wait for it, or stop it."))
        round = Round.objects.create(conversation=conversation)
        message = Message.objects.create(conversation=conversation, round=round, role="user", content=content)
        names = attach(message, files, keyring)
        remember(round, pasted, pasted=True)
        if not conversation.title:
            conversation.title = excerpt(content or names[0])
            conversation.save(update_fields=["title"])
    return round


def _check(content: str, *, has_files: bool) -> None:
    require_storable(content, "content")
    if not content.strip() and not has_files:
        raise Invalid(_("The message is empty."), field="content")
    if len(content) > limits.MESSAGE_CHARACTERS:
        message = _("The message is over %(limit)s characters. Attach it as a file instead.")
        raise TooLarge(message % {"limit": f"{limits.MESSAGE_CHARACTERS:,}"}, field="content")


def read_uploads(uploads: Sequence[UploadedFile]) -> list[File]:
    """A message's files. Too many or too large are refused before any is read."""
    if len(uploads) > limits.ATTACHMENTS:
        raise TooLarge(_("A message can carry up to %(limit)s files.") % {"limit": limits.ATTACHMENTS})
    for upload in uploads:
        check_size(upload.name or "", upload.size or 0, limits.ATTACHMENT_BYTES)
    return [File(upload.name or "", upload.read()) for upload in uploads]


def _touch(conversation: Conversation) -> None:
    """Also locks the conversation's row, which orders what two tabs do to it."""
    if not Conversation.objects.filter(pk=conversation.pk).update(updated_at=timezone.now()):
        raise Conflict(_("This conversation has been deleted."))


@transaction.atomic
def answer_confirmation(*, actor: Actor, round: Round, step_id: int, confirmed: bool) -> Round:
    """The step's id ties the answer to the very request that the user was shown."""
    require_own(actor, round.conversation)
    _touch(round.conversation)
    step = round.messages.filter(pk=step_id, step=Step.WAITING).first()
    try:
        if step is None:
            raise Superseded
        advance(round, during=[Status.WAITING], status=Status.RUNNING, attempt=round.attempt + 1)
    except Superseded:
        raise Conflict(_("This request is no longer waiting for an answer.")) from None
    if confirmed:
        request = Arguments(call_of(step)["arguments"]).request()
        record(actor, Action.REQUEST_CONFIRMED, round.conversation, host=str(request.origin), method=request.method)
    answer = {"step": Step.CONFIRMED} if confirmed else {"step": Step.DECLINED, "content": DECLINED}
    round.messages.filter(pk=step_id).update(**answer)
    return round


def stop_round(*, actor: Actor, round: Round) -> None:
    require_own(actor, round.conversation)
    live.save_now(round)
    with suppress(Superseded):
        end_round(round=round, status=Status.STOPPED)
    live.look(round.pk)


@transaction.atomic
def retry_round(*, actor: Actor, round: Round, content: str | None = None) -> Round:
    """Write the latest reply again, to `content` if the message is to be reworded.

    Calls that may have changed something stay, with all before them.
    """
    require_own(actor, round.conversation)
    live.require_room()
    admit(actor)
    _touch(round.conversation)
    round.refresh_from_db()
    if round.is_open or round.intent or round != round.conversation.rounds.last():
        raise Conflict(_("Only the latest reply can be tried again, once it has ended."))
    acted = round.messages.filter(acted=True).last()
    if content is not None:
        if acted:
            raise Conflict(_("This reply has already changed something, so its message stays. Send a new one."))
        _reword(actor, round, content)
    redone = round.messages.filter(role="assistant", pk__gt=acted.pk if acted else 0).first()
    if redone:
        round.messages.filter(pk__gte=redone.pk).delete()
    round.messages.filter(step=Step.PENDING).update(step=Step.FAILED)
    afresh = {"error": "", "material": "", "recalled": [], "explanation": {}}
    advance(round, during=[round.status], status=Status.RUNNING, attempt=round.attempt + 1, **afresh)
    return round


def _said(content: str, earlier: QuerySet[Message]) -> Said:
    spoken = earlier.exclude(role="tool").exclude(content="").order_by("-pk").values_list("role", "content")
    return Said(unix_lines(content).strip(), "user", open_question(spoken[:QUESTION_TURNS]))


def _reword(actor: Actor, round: Round, content: str) -> None:
    request = round.messages.get(role="user")
    _check(content, has_files=request.attachments.exists())
    said = _said(content, round.conversation.messages.filter(pk__lt=request.pk))
    (request.content,), pasted = conceal([said], keyring_for(actor, round))
    request.save(update_fields=["content"])
    remember(round, pasted, pasted=True)
