"""Bringing conversations in from other tools."""

from collections.abc import Callable, Sequence

from django.utils.translation import gettext as _

from cadau.errors import Invalid, TooLarge
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from conversations.actions.conversations import create_conversation
from conversations.models.conversation import Conversation
from conversations.transcripts.messages import Message
from conversations.transcripts.reading import Transcript

MAX_AT_ONCE = 500


def import_conversations(
    *,
    actor: Actor,
    transcripts: Sequence[Transcript],
    chosen: Sequence[int] = (),
    progress: Callable[[float], None] = lambda _share: None,
) -> list[Conversation]:
    """Store the chosen ones, by their place in the file, or all. Nothing is stored unless every one can be read."""
    actor.require_write(Role.VIEWER)
    if not all(0 <= index < len(transcripts) for index in chosen):
        message = _("The file holds %(count)d conversations, numbered from 0.")
        raise Invalid(message % {"count": len(transcripts)}, field="choose")
    wanted = [transcripts[index] for index in dict.fromkeys(chosen)] or transcripts
    if len(wanted) > MAX_AT_ONCE:
        message = _("That is %(count)d conversations. Choose at most %(limit)d at a time.")
        raise TooLarge(message % {"count": len(wanted), "limit": MAX_AT_ONCE}, field="choose")
    cleaned: list[tuple[str, list[Message]]] = []
    for transcript in wanted:
        messages = transcript.messages(lambda done, total: progress((len(cleaned) + done / total) / len(wanted)))
        if not messages:
            raise Invalid(_("A conversation in the file holds no messages."), field="file")
        cleaned.append((transcript.title, messages))
    return [create_conversation(actor=actor, messages=messages, title=title) for title, messages in cleaned]
