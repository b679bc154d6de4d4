"""A person's own agents, and their knowledge documents."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import PAGING, View, page_of
from cadau.query import MAX_ID
from conversations.access.agents import agents_in_full, get_agent, get_knowledge
from conversations.actions.agents import delete_agent, delete_knowledge, save_agent, save_knowledge
from conversations.models.agent import Agent, Knowledge, Tool, default_tools


class AgentChangeSerializer(serializers.Serializer):
    name = serializers.CharField(required=False, max_length=100)
    soul = serializers.CharField(required=False, allow_blank=True, help_text="Its persona.")
    memory = serializers.CharField(required=False, allow_blank=True)
    tools = serializers.ListField(required=False, child=serializers.ChoiceField(Tool.values))
    skill_ids = serializers.ListField(
        required=False,
        allow_null=True,
        child=serializers.IntegerField(min_value=1, max_value=MAX_ID),
        max_length=10_000,
        help_text="The skills that it may recall. Null is every skill.",
    )


class NewAgentSerializer(AgentChangeSerializer):
    name = serializers.CharField(max_length=100)


class AgentSerializer(NewAgentSerializer):
    id = serializers.IntegerField()
    secrets = serializers.ListField(child=serializers.CharField(), help_text="The names that were granted to it.")


class KnowledgeSummarySerializer(serializers.ModelSerializer):
    class Meta:
        model = Knowledge
        fields = ["id", "title", "overrides", "updated_at"]


class KnowledgeSerializer(KnowledgeSummarySerializer):
    class Meta(KnowledgeSummarySerializer.Meta):
        fields = [*KnowledgeSummarySerializer.Meta.fields, "text"]


class KnowledgeChangeSerializer(KnowledgeSerializer):
    class Meta(KnowledgeSerializer.Meta):
        extra_kwargs = {"title": {"required": False}, "text": {"required": False}}


def _settings(agent: Agent) -> dict[str, Any]:
    skill_ids = None if agent.every_skill else sorted(skill.pk for skill in agent.skills.all())
    return {name: getattr(agent, name) for name in ("name", "soul", "memory", "tools")} | {"skill_ids": skill_ids}


def _shown(agent: Agent) -> dict[str, Any]:
    return {"id": agent.pk, **_settings(agent), "secrets": [grant.secret for grant in agent.grants.all()]}


class AgentList(View):
    @extend_schema(operation_id="list_agents", parameters=PAGING, responses=page_of(AgentSerializer))
    def get(self, request: Request) -> Response:
        """Your own agents."""
        return self.paged(agents_in_full(self.actor), _shown)

    @extend_schema(operation_id="create_agent", request=NewAgentSerializer, responses={201: AgentSerializer})
    def post(self, request: Request) -> Response:
        """Make an agent. Credentials in its text are masked."""
        given = {"tools": default_tools(), **self.validated(NewAgentSerializer, shown=AgentSerializer)}
        return Response(_shown(save_agent(actor=self.actor, **given)), status=201)


class AgentDetail(View):
    @extend_schema(operation_id="get_agent", responses=AgentSerializer)
    def get(self, request: Request, agent_id: int) -> Response:
        """One of your agents."""
        return Response(_shown(get_agent(self.actor, agent_id)))

    @extend_schema(operation_id="change_agent", request=AgentChangeSerializer, responses=AgentSerializer)
    def patch(self, request: Request, agent_id: int) -> Response:
        """Change the fields that are given."""
        agent = get_agent(self.actor, agent_id)
        given = _settings(agent) | self.validated(AgentChangeSerializer, shown=AgentSerializer)
        return Response(_shown(save_agent(actor=self.actor, agent=agent, **given)))

    @extend_schema(operation_id="delete_agent", responses={204: None})
    def delete(self, request: Request, agent_id: int) -> Response:
        """Delete an agent and its knowledge. Its conversations stay."""
        delete_agent(actor=self.actor, agent=get_agent(self.actor, agent_id))
        return Response(status=204)


class KnowledgeList(View):
    @extend_schema(operation_id="list_knowledge", parameters=PAGING, responses=page_of(KnowledgeSummarySerializer))
    def get(self, request: Request, agent_id: int) -> Response:
        """An agent's documents, overrides first, without their text."""
        documents = get_agent(self.actor, agent_id).knowledge.defer("text")
        return self.paged(documents, lambda document: KnowledgeSummarySerializer(document).data)

    @extend_schema(operation_id="add_knowledge", request=KnowledgeSerializer, responses={201: KnowledgeSerializer})
    def post(self, request: Request, agent_id: int) -> Response:
        """Add a document. One that `overrides` wins over skills."""
        agent = get_agent(self.actor, agent_id)
        document = Knowledge(**self.validated(KnowledgeSerializer))
        save_knowledge(actor=self.actor, agent=agent, documents=[document])
        return Response(KnowledgeSerializer(document).data, status=201)


class KnowledgeDetail(View):
    @extend_schema(operation_id="get_knowledge", responses=KnowledgeSerializer)
    def get(self, request: Request, agent_id: int, document_id: int) -> Response:
        """A document, with its text."""
        return Response(KnowledgeSerializer(get_knowledge(get_agent(self.actor, agent_id), document_id)).data)

    @extend_schema(operation_id="change_knowledge", request=KnowledgeChangeSerializer, responses=KnowledgeSerializer)
    def patch(self, request: Request, agent_id: int, document_id: int) -> Response:
        """Change the fields that are given."""
        document = get_knowledge(get_agent(self.actor, agent_id), document_id)
        for name, value in self.validated(KnowledgeChangeSerializer, shown=KnowledgeSerializer).items():
            setattr(document, name, value)
        save_knowledge(actor=self.actor, agent=document.agent, documents=[document])
        return Response(KnowledgeSerializer(document).data)

    @extend_schema(operation_id="delete_knowledge", responses={204: None})
    def delete(self, request: Request, agent_id: int, document_id: int) -> Response:
        """Delete a document."""
        delete_knowledge(actor=self.actor, document=get_knowledge(get_agent(self.actor, agent_id), document_id))
        return Response(status=204)


urlpatterns = [
    path("agents", AgentList.as_view(), name="agents"),
    path("agents/<int:agent_id>", AgentDetail.as_view(), name="agent"),
    path("agents/<int:agent_id>/knowledge", KnowledgeList.as_view(), name="knowledge_list"),
    path("agents/<int:agent_id>/knowledge/<int:document_id>", KnowledgeDetail.as_view(), name="knowledge"),
]
