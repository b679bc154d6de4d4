from django.db.models import Prefetch, QuerySet
from django.utils.translation import gettext as _

from cadau.errors import or_not_found
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from conversations.models.agent import Agent, Knowledge
from skills.models.skill import Skill


def agents_of(actor: Actor) -> QuerySet[Agent]:
    return Agent.objects.filter(workspace_id=actor.workspace_id, owner_id=actor.user_id or 0)


def agents_in_full(actor: Actor) -> QuerySet[Agent]:
    """With their grants, and the ids of their skills."""
    return agents_of(actor).prefetch_related("grants", Prefetch("skills", Skill.objects.only("pk")))


def get_agent(actor: Actor, agent_id: int) -> Agent:
    return or_not_found(agents_of(actor).filter(pk=agent_id).first(), _("There is no such agent."))


def get_knowledge(agent: Agent, knowledge_id: int) -> Knowledge:
    return or_not_found(agent.knowledge.filter(pk=knowledge_id).first(), _("There is no such document."))


def grantable_agents(actor: Actor) -> QuerySet[Agent]:
    """Every member's agents, by name and owner alone."""
    actor.require(Role.ADMIN)
    agents = Agent.objects.filter(workspace_id=actor.workspace_id, owner__memberships__workspace=actor.workspace)
    return agents.select_related("owner").only("name", "workspace_id", "owner__username")
