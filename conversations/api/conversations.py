from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import PAGING, View, page_of
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from conversations.access.agents import get_agent
from conversations.access.conversations import chat_messages, conversations_of, files_in, get_conversation
from conversations.actions.conversations import (
    choose_agent,
    create_conversation,
    delete_conversation,
    rename_conversation,
)
from conversations.api.replies import AttachmentSerializer
from conversations.models.agent import Agent
from conversations.models.conversation import Conversation
from conversations.transcripts.messages import normalise


@extend_schema_field({"type": "array", "items": {"type": "object"}})
class ChatField(serializers.Field):
    """Messages in OpenAI's chat shape. `normalise` checks them, and names the one at fault."""

    def to_internal_value(self, data: Any) -> Any:
        return data


class NewConversationSerializer(serializers.Serializer):
    messages = ChatField(required=False)
    title = serializers.CharField(required=False, allow_blank=True, max_length=200)
    agent_id = serializers.IntegerField(required=False, allow_null=True, help_text="One of your own agents.")


class ConversationChangeSerializer(serializers.Serializer):
    title = serializers.CharField(required=False, max_length=200)
    agent_id = serializers.IntegerField(required=False, allow_null=True, help_text="Null is the plain assistant.")


class ConversationSummarySerializer(serializers.ModelSerializer):
    agent_id = serializers.IntegerField(allow_null=True)

    class Meta:
        model = Conversation
        fields = ["id", "title", "agent_id", "created_at", "updated_at"]


class ConversationSerializer(ConversationSummarySerializer):
    messages = ChatField()
    files = AttachmentSerializer(many=True)
    reply_ids = serializers.ListField(child=serializers.IntegerField(), help_text="The oldest first.")

    class Meta(ConversationSummarySerializer.Meta):
        fields = [*ConversationSummarySerializer.Meta.fields, "messages", "files", "reply_ids"]


def _summary(conversation: Conversation) -> Any:
    return ConversationSummarySerializer(conversation).data


def _agent(actor: Actor, given: dict[str, Any]) -> Agent | None:
    return None if given.get("agent_id") is None else get_agent(actor, given["agent_id"])


class ConversationList(View):
    @extend_schema(
        operation_id="list_conversations",
        parameters=[OpenApiParameter("q", str, description="Words in the title or the messages."), *PAGING],
        responses=page_of(ConversationSummarySerializer),
    )
    def get(self, request: Request) -> Response:
        """Your own conversations, the latest first."""
        return self.paged(conversations_of(self.actor, request.query_params.get("q", "")), _summary)

    @extend_schema(
        operation_id="create_conversation",
        request=NewConversationSerializer,
        responses={201: ConversationSummarySerializer},
    )
    def post(self, request: Request) -> Response:
        """Store a conversation, without thinking and with secrets masked. Nothing is run."""
        self.actor.require_write(Role.VIEWER)
        # A whole chat request may be sent, with its model and tools.
        whole = isinstance(request.data, dict) and "messages" in request.data
        given = self.validated(NewConversationSerializer, request.data if whole else None)
        agent = _agent(self.actor, given)
        messages = normalise(given.get("messages", []))
        made = create_conversation(actor=self.actor, messages=messages, title=given.get("title", ""), agent=agent)
        return Response(_summary(made), status=201)


class ConversationDetail(View):
    @extend_schema(operation_id="get_conversation", responses=ConversationSerializer)
    def get(self, request: Request, conversation_id: int) -> Response:
        """A conversation, with its messages in OpenAI's chat shape."""
        conversation = get_conversation(self.actor, conversation_id)
        return Response(
            {
                **_summary(conversation),
                "messages": chat_messages(conversation),
                "files": AttachmentSerializer(files_in(conversation).values(), many=True).data,
                "reply_ids": list(conversation.rounds.values_list("pk", flat=True)),
            }
        )

    @extend_schema(
        operation_id="change_conversation",
        request=ConversationChangeSerializer,
        responses=ConversationSummarySerializer,
    )
    def patch(self, request: Request, conversation_id: int) -> Response:
        """Give a conversation another title or agent."""
        conversation = get_conversation(self.actor, conversation_id)
        self.actor.require_write(Role.VIEWER)
        given = self.validated(ConversationChangeSerializer, shown=ConversationSerializer)
        if "agent_id" in given:
            choose_agent(actor=self.actor, conversation=conversation, agent=_agent(self.actor, given))
        if "title" in given:
            rename_conversation(actor=self.actor, conversation=conversation, title=given["title"])
        return Response(_summary(conversation))

    @extend_schema(operation_id="delete_conversation", responses={204: None})
    def delete(self, request: Request, conversation_id: int) -> Response:
        """Delete a conversation for good. Skills that were deposited from it stay."""
        delete_conversation(actor=self.actor, conversation=get_conversation(self.actor, conversation_id))
        return Response(status=204)


urlpatterns = [
    path("conversations", ConversationList.as_view(), name="conversations"),
    path("conversations/<int:conversation_id>", ConversationDetail.as_view(), name="conversation"),
]
