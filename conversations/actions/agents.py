from collections.abc import Sequence

from django.db import transaction
from django.db.models import Sum
from django.db.models.functions import Length
from django.utils.translation import gettext as _

from cadau.errors import Conflict, Invalid, TooLarge
from cadau.validation import validate
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from conversations.access.agents import agents_of, get_agent
from conversations.agent import limits
from conversations.agent.vault import conceal, keyring_for
from conversations.models.agent import Agent, Knowledge, Tool
from skills.access.skills import all_skills
from skills.pack.secret_context import Said


def save_agent(
    *,
    actor: Actor,
    agent: Agent | None = None,
    name: str,
    soul: str = "",
    memory: str = "",
    tools: Sequence[str] = (),
    skill_ids: Sequence[int] | None = None,
) -> Agent:
    """With no `skill_ids` it recalls from every skill. Secrets in its text become placeholders."""
    actor.require_write(Role.VIEWER)
    agent = get_agent(actor, agent.pk) if agent else Agent(workspace=actor.workspace, owner=actor.user)
    for field, text in {"soul": soul, "memory": memory}.items():
        if len(text) > limits.PERSONA_CHARACTERS:
            message = _("This is over %(limit)s characters. Put long text in a knowledge document.")
            raise TooLarge(message % {"limit": f"{limits.PERSONA_CHARACTERS:,}"}, field=field)
    if skill_ids and (unknown := set(skill_ids) - set(all_skills(actor).values_list("pk", flat=True))):
        raise Invalid(_("There is no skill with the id %(id)s.") % {"id": min(unknown)}, field="skill_ids")
    (agent.soul, agent.memory), _found = conceal([Said(soul, "user"), Said(memory, "user")], keyring_for(actor))
    agent.name, agent.every_skill = name.strip(), skill_ids is None
    agent.tools = [tool for tool in Tool.values if tool in tools]
    with transaction.atomic():
        if agents_of(actor).filter(name=agent.name).exclude(pk=agent.pk).exists():
            raise Conflict(_("You already have an agent called “%(name)s”.") % {"name": agent.name}, field="name")
        validate(agent).save()
        agent.skills.set(skill_ids or ())
    return agent


def delete_agent(*, actor: Actor, agent: Agent) -> None:
    """Its conversations stay, and go on with the plain assistant."""
    actor.require_write(Role.VIEWER)
    get_agent(actor, agent.pk).delete()


def save_knowledge(*, actor: Actor, agent: Agent, documents: Sequence[Knowledge]) -> None:
    """Store new or changed documents, all or none."""
    actor.require_write(Role.VIEWER)
    agent, keyring = get_agent(actor, agent.pk), keyring_for(actor)
    too_much = _("An agent's knowledge can be %(documents)s documents and %(characters)s characters in all.") % {
        "documents": limits.KNOWLEDGE_DOCUMENTS,
        "characters": f"{limits.KNOWLEDGE_CHARACTERS:,}",
    }
    if sum(len(document.text) for document in documents) > limits.KNOWLEDGE_CHARACTERS:
        raise TooLarge(too_much)
    for document in documents:
        if not document.text.strip():
            raise Invalid(_("“%(title)s” holds no text. Use a text or Markdown file.") % {"title": document.title})
        (document.title, document.text), _found = conceal([Said(document.title), Said(document.text)], keyring)
        document.agent = agent
    with transaction.atomic():
        for document in documents:
            validate(document).save()
        characters = agent.knowledge.aggregate(total=Sum(Length("text"), default=0))["total"]
        if agent.knowledge.count() > limits.KNOWLEDGE_DOCUMENTS or characters > limits.KNOWLEDGE_CHARACTERS:
            raise TooLarge(too_much)


def delete_knowledge(*, actor: Actor, document: Knowledge) -> None:
    actor.require_write(Role.VIEWER)
    get_agent(actor, document.agent_id).knowledge.filter(pk=document.pk).delete()
