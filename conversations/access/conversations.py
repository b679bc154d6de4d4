"""Loading a person's own conversations. Nobody else's can be loaded, whatever the role."""

from typing import Any

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet, Subquery
from django.utils.translation import gettext as _

from cadau.errors import or_not_found
from cadau.workspaces.access import Actor
from conversations.models.conversation import Attachment, Conversation, Message
from conversations.models.round import Round


def conversations_of(actor: Actor, search: str = "") -> QuerySet[Conversation]:
    """The latest first. Each word of `search` must be in the title or in something that was said."""
    found = Conversation.objects.filter(workspace_id=actor.workspace_id, author_id=actor.user_id or 0)
    for word in search.split()[:10]:
        found = found.filter(Q(title__icontains=word) | Exists(_saying(word)))
    return found.order_by("-updated_at", "-id")


def with_mention(conversations: QuerySet[Conversation], search: str) -> QuerySet[Conversation]:
    """Adds `mention`, the id of the first message that has the search's longest word."""
    if not search.strip():
        return conversations
    return conversations.annotate(mention=Subquery(_saying(max(search.split(), key=len)).values("pk")[:1]))


def _saying(word: str) -> QuerySet[Message]:
    return Message.objects.filter(conversation=OuterRef("pk"), content__icontains=word, role__in=["user", "assistant"])


def get_conversation(actor: Actor, conversation_id: int) -> Conversation:
    conversation = conversations_of(actor).select_related("agent").filter(pk=conversation_id).first()
    return or_not_found(conversation, _("There is no such conversation."))


def get_round(actor: Actor, round_id: int) -> Round:
    rounds = Round.objects.filter(conversation__in=conversations_of(actor)).select_related("conversation__agent")
    return or_not_found(rounds.filter(pk=round_id).first(), _("There is no such reply."))


def get_attachment(actor: Actor, attachment_id: int) -> Attachment:
    attachment = Attachment.objects.filter(message__conversation__in=conversations_of(actor), pk=attachment_id).first()
    return or_not_found(attachment, _("There is no such file."))


def messages_of(conversation: Conversation) -> QuerySet[Message]:
    """In order, with their attachments but not those files' bytes."""
    return conversation.messages.prefetch_related(Prefetch("attachments", Attachment.objects.defer("data")))


def chat_messages(conversation: Conversation) -> list[dict[str, Any]]:
    """The conversation in OpenAI's chat shape. A message that is only files says so, as an imported one does."""
    chat = []
    for message in conversation.messages.all():
        if message.role == "user" and not message.content:
            has_image = message.attachments.filter(kind=Attachment.Kind.IMAGE).exists()
            message.content = "[image]" if has_image else "[file]"
        chat.append(message.as_chat())
    return chat


def files_in(conversation: Conversation) -> dict[str, Attachment]:
    """By name, the latest of each, without their bytes until one is read."""
    return {file.name: file for file in Attachment.objects.filter(message__conversation=conversation).defer("data")}


def call_of(step: Message) -> dict[str, str]:
    """The `name` and `arguments` of the call that a tool message answers."""
    asking = Message.objects.filter(conversation_id=step.conversation_id, role="assistant", pk__lt=step.pk).latest("pk")
    return next(call["function"] for call in asking.tool_calls if call["id"] == step.tool_call_id)
