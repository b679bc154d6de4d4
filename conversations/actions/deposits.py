"""Asking for a deposit, and answering what it asks back."""

from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from cadau.errors import Conflict, Invalid
from cadau.jobs.actions import enqueue
from cadau.jobs.models import Job
from cadau.workspaces.access import Actor
from cadau.workspaces.actions.spending import admit
from cadau.workspaces.models.workspace import Role
from conversations.access.conversations import get_conversation
from conversations.access.deposits import find_target, get_deposit
from conversations.distil.intent import Intent, detect
from conversations.models.conversation import Conversation
from conversations.models.deposit import Deposit, Outcome
from skills.actions.revisions import writing
from skills.actions.skills import require_editable, roll_back_skill
from skills.actions.state import archive_skill
from skills.models.skill import Skill
from skills.pack.limits import MAX_NAME_CHARS
from skills.pack.slugs import name_key

TASK = "conversations.tasks.deposit.deposit"


@dataclass(frozen=True)
class Asked:
    intent: str
    job: Job | None
    reply: str


def deposit_if_asked(*, actor: Actor, conversation: Conversation, message: str) -> Asked | None:
    """Start the deposit that a stored message asks for. None when it asks for none."""
    intent = detect(message) or _typed_choice(conversation, message)
    if intent is None:
        return None
    if not actor.is_editor:
        return Asked(
            intent.kind, None, _("Saving a skill needs the editor role. Ask an admin of this workspace for it.")
        )
    if intent.kind == "create":
        job = _start(actor, Deposit(conversation=conversation))
        return Asked(intent.kind, job, _("I am turning this conversation into a skill."))
    skill, likeliest = find_target(actor, conversation, intent.name)
    deposit = Deposit(conversation=conversation, is_update=True, skill=skill)
    if skill:
        return Asked(intent.kind, _start(actor, deposit), _("I am updating “%(name)s”.") % {"name": skill.name})
    deposit.choices = [{"id": one.pk, "name": one.name} for one in likeliest]
    return Asked(intent.kind, _start(actor, deposit), which_skill(deposit))


def start_deposit(
    *, actor: Actor, conversation: Conversation, skill: Skill | None = None, preview: bool = False
) -> Job:
    """Make a skill of the conversation, or update `skill` from it."""
    if skill:
        require_editable(actor, skill)
    return _start(actor, Deposit(conversation=conversation, skill=skill, is_update=bool(skill), wants_preview=preview))


@transaction.atomic
def choose_target(*, actor: Actor, deposit: Deposit, skill: Skill | None) -> Job:
    """Answer "which skill?". None asks for a new one."""
    _move(actor, deposit, Outcome.CHOOSE, Outcome.ANSWERED)
    return start_deposit(actor=actor, conversation=deposit.conversation, skill=skill)


def discard_preview(*, actor: Actor, deposit: Deposit) -> None:
    _move(actor, deposit, Outcome.PREVIEW, Outcome.DISCARDED, draft={}, notes=[_("The draft was discarded.")])


def undo_deposit(*, actor: Actor, deposit: Deposit) -> None:
    """Archive the skill that it made, or roll back the one that it updated, unless somebody has changed that since."""
    with writing(actor):
        deposit = get_deposit(actor, deposit.pk)
        if deposit.outcome != Outcome.PUBLISHED or not deposit.skill or not deposit.version:
            raise Conflict(_("This deposit has nothing to undo."))
        if deposit.skill.version != deposit.version:
            raise Conflict(_("The skill has changed since this deposit. Roll it back from its history instead."))
        if deposit.is_update:
            if actor.workspace.review_every_change:
                raise Conflict(
                    _("This workspace now reviews every change. Propose a rollback from the skill's history.")
                )
            roll_back_skill(actor=actor, skill=deposit.skill, version=deposit.version - 1, reason=_("Undid a deposit"))
            note = _("Undone: “%(name)s” is back to what it said before.")
        else:
            archive_skill(actor=actor, skill=deposit.skill)
            note = _("Undone: “%(name)s” is archived.")
        _move(actor, deposit, Outcome.PUBLISHED, Outcome.UNDONE, notes=[note % {"name": deposit.skill.name}])


def which_skill(deposit: Deposit) -> str:
    if not deposit.choices:
        return _("There is no skill here that I could update. Say “save this as a skill” to make a new one.")
    names = " / ".join(choice["name"] for choice in deposit.choices)
    return _("Which skill should I update? Answer with its name: %(names)s") % {"names": names}


def _start(actor: Actor, deposit: Deposit) -> Job:
    actor.require_write(Role.EDITOR)
    last = get_conversation(actor, deposit.conversation.pk).messages.values_list("pk", flat=True).last()
    if last is None:
        raise Invalid(_("The conversation is empty, so there is nothing to deposit."))
    admit(actor)
    with transaction.atomic():
        job = enqueue(TASK, actor=actor)
        deposit.job_id, deposit.last_message_id = job.pk, last
        deposit.save(force_insert=True)
    return job


def _typed_choice(conversation: Conversation, message: str) -> Intent | None:
    """A message that is just the name of one of the choices, right after the question."""
    if len(message) > MAX_NAME_CHARS:
        return None
    question = conversation.deposits.only("choices", "outcome", "last_message_id", "conversation_id").last()
    if question is None or question.outcome not in ("", Outcome.CHOOSE):
        return None
    typed = name_key(message.strip(' \n"“”「」.。'))
    name = next((choice["name"] for choice in question.choices if name_key(choice["name"]) == typed), None)
    if name is None or conversation.messages.filter(role="user", pk__gt=question.last_message_id).count() > 1:
        return None
    Deposit.objects.filter(pk=question.pk).update(outcome=Outcome.ANSWERED)
    return Intent("update", name)


def _move(actor: Actor, deposit: Deposit, before: Outcome, after: Outcome, **fields: object) -> None:
    """A second click finds the deposit moved on, and does nothing twice."""
    actor.require_write(Role.EDITOR)
    get_deposit(actor, deposit.pk)
    if not Deposit.objects.filter(pk=deposit.pk, outcome=before).update(outcome=after, **fields):
        raise Conflict(_("This deposit is already settled."))
