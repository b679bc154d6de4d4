from typing import Any

from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import PAGING, View, page_of
from cadau.errors import Conflict
from cadau.jobs.access import jobs_for
from cadau.jobs.api.jobs import JobSerializer, show_job
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from conversations.access.agents import agents_of, get_agent
from conversations.access.conversations import call_of, chat_messages, conversations_of, get_conversation
from conversations.actions.conversations import create_conversation, delete_conversation, rename_conversation
from conversations.actions.rounds import answer_confirmation, send_message
from conversations.agent import turn
from conversations.models.conversation import Conversation, Step
from conversations.models.round import Round, Status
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


class TitleSerializer(serializers.Serializer):
    title = serializers.CharField(max_length=200)


class ConversationSummarySerializer(serializers.ModelSerializer):
    agent_id = serializers.IntegerField(allow_null=True)

    class Meta:
        model = Conversation
        fields = ["id", "title", "agent_id", "created_at", "updated_at"]


class ConversationSerializer(ConversationSummarySerializer):
    messages = ChatField()

    class Meta(ConversationSummarySerializer.Meta):
        fields = [*ConversationSummarySerializer.Meta.fields, "messages"]


class NewMessageSerializer(serializers.Serializer):
    content = serializers.CharField()


class ConfirmationSerializer(serializers.Serializer):
    id = serializers.IntegerField(min_value=1, help_text="The `id` of the reply's `confirmation`.")
    confirmed = serializers.BooleanField()


class WaitingRequestSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    arguments = serializers.CharField(help_text="The request as JSON, with placeholders for secrets.")


class ReferredSkillSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    slug = serializers.CharField()
    name = serializers.CharField()
    version = serializers.IntegerField()


class ReplySerializer(serializers.Serializer):
    reply = serializers.CharField(allow_blank=True)
    status = serializers.CharField(help_text="`done`, `waiting` for a confirmation, `stopped` or `no_model`.")
    skills = ReferredSkillSerializer(many=True)
    intent = serializers.CharField(allow_null=True, help_text="`create` or `update` when a deposit was asked for.")
    job = JobSerializer(allow_null=True)
    confirmation = WaitingRequestSerializer(allow_null=True)


class AgentSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    tools = serializers.ListField(child=serializers.CharField())


def _summary(conversation: Conversation) -> Any:
    return ConversationSummarySerializer(conversation).data


def _played(actor: Actor, round: Round) -> Response:
    turn.play(actor, round)
    round = Round.objects.filter(pk=round.pk).first() or round
    last = round.messages.filter(role="assistant").last()
    reply = last.content if last else ""
    if round.status == Status.NO_MODEL:
        reply = _("No model is set up, so nobody answers here yet.")
    waiting = round.messages.filter(step=Step.WAITING).first()
    job = jobs_for(actor).filter(pk=round.job_id).first() if round.job_id else None
    return Response(
        {
            "reply": reply,
            "status": round.status,
            "skills": ReferredSkillSerializer(round.recalled, many=True).data,
            "intent": round.intent or None,
            "job": job and show_job(job),
            "confirmation": waiting and {"id": waiting.pk, **call_of(waiting)},
        }
    )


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
        given = self.validated(NewConversationSerializer)
        agent = None if given.get("agent_id") is None else get_agent(self.actor, given["agent_id"])
        messages = normalise(given.get("messages", []))
        made = create_conversation(actor=self.actor, messages=messages, title=given.get("title", ""), agent=agent)
        return Response(_summary(made), status=201)


class ConversationDetail(View):
    @extend_schema(operation_id="get_conversation", responses=ConversationSerializer)
    def get(self, request: Request, conversation_id: int) -> Response:
        """A conversation, with its messages in OpenAI's chat shape."""
        conversation = get_conversation(self.actor, conversation_id)
        return Response({**_summary(conversation), "messages": chat_messages(conversation)})

    @extend_schema(operation_id="rename_conversation", request=TitleSerializer, responses=ConversationSummarySerializer)
    def patch(self, request: Request, conversation_id: int) -> Response:
        """Give a conversation another title."""
        conversation = get_conversation(self.actor, conversation_id)
        rename_conversation(actor=self.actor, conversation=conversation, **self.validated(TitleSerializer))
        return Response(_summary(conversation))

    @extend_schema(operation_id="delete_conversation", responses={204: None})
    def delete(self, request: Request, conversation_id: int) -> Response:
        """Delete a conversation for good. Skills that were deposited from it stay."""
        delete_conversation(actor=self.actor, conversation=get_conversation(self.actor, conversation_id))
        return Response(status=204)


class MessageList(View):
    @extend_schema(operation_id="send_message", request=NewMessageSerializer, responses=ReplySerializer)
    def post(self, request: Request, conversation_id: int) -> Response:
        """Send a message and wait for the reply. When the model fails, the answer is a 502 and the message is kept."""
        conversation = get_conversation(self.actor, conversation_id)
        round = send_message(actor=self.actor, conversation=conversation, **self.validated(NewMessageSerializer))
        return _played(self.actor, round)


class Confirmation(View):
    @extend_schema(operation_id="answer_confirmation", request=ConfirmationSerializer, responses=ReplySerializer)
    def post(self, request: Request, conversation_id: int) -> Response:
        """Confirm or decline the request that the latest reply waits on, and wait for the rest of the reply."""
        round = get_conversation(self.actor, conversation_id).rounds.last()
        given = self.validated(ConfirmationSerializer)
        if round is None:
            raise Conflict(_("This request is no longer waiting for an answer."))
        answer_confirmation(actor=self.actor, round=round, step_id=given["id"], confirmed=given["confirmed"])
        return _played(self.actor, round)


class AgentList(View):
    @extend_schema(operation_id="list_agents", parameters=PAGING, responses=page_of(AgentSerializer))
    def get(self, request: Request) -> Response:
        """Your own agents."""
        return self.paged(agents_of(self.actor), lambda agent: AgentSerializer(agent).data)


urlpatterns = [
    path("agents", AgentList.as_view(), name="agents"),
    path("conversations", ConversationList.as_view(), name="conversations"),
    path("conversations/<int:conversation_id>", ConversationDetail.as_view(), name="conversation"),
    path("conversations/<int:conversation_id>/messages", MessageList.as_view(), name="messages"),
    path("conversations/<int:conversation_id>/confirmation", Confirmation.as_view(), name="confirmation"),
]
