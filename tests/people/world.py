"""A workspace with one of everything, each marked with a word that says who may read it."""

from dataclasses import dataclass

from django.apps import apps
from django.contrib.auth.models import Group

from audit.models import Event
from cadau.jobs.models import Job, Status
from cadau.workspaces.actions.invitations import invite
from cadau.workspaces.actions.tokens import create_token
from cadau.workspaces.models.installation import Installation
from cadau.workspaces.models.invitation import Invitation
from cadau.workspaces.models.notice import Kind, Notice
from conversations.actions.agents import save_agent, save_knowledge
from conversations.actions.conversations import create_conversation
from conversations.actions.deposits import start_deposit
from conversations.actions.permissions import grant_secret, set_up_secret
from conversations.models.agent import Knowledge
from conversations.models.conversation import Attachment, Message, Step
from conversations.models.deposit import Deposit, Outcome
from conversations.models.permissions import AllowedHost, Grant
from conversations.models.round import Round
from skills.actions.drafts import Origin, check
from skills.actions.feeds import create_feed
from skills.actions.proposals import propose
from skills.actions.skills import update_skill
from skills.actions.trigger_tests import add_tests
from skills.models.folder import Folder
from skills.models.proposal import Cause
from skills.pack.document import Document
from skills.pack.export import PackFile
from tests.conftest import BODY, Person
from tests.people.helpers import membership

READERS = ("members", "editors", "admins", "operators", "author", "nobody")
LEAK = "ledger-code-4471"
# What belongs to one person, whatever anyone else's role.
PRIVATE = {"agent", "knowledge", "conversation", "message", "round", "attachment", "deposit", "notice"}


def snapshot(tables=None):
    """Every row of the database, or of some tables, by model and key."""
    return {
        (model, row[model._meta.pk.attname]): row
        for model in apps.get_models(include_auto_created=True)
        if tables is None or model._meta.db_table in tables
        for row in model._base_manager.values()
    }


@dataclass
class World:
    author: Person
    marks: dict
    """The word that only these readers may see, by readers."""
    ids: dict
    """By the name of a URL's parameter, or for Django admin by the name of a model."""
    fields: dict
    """One body that most forms and API calls accept, and that points at this world's objects."""
    rows: dict


def build(workspace):
    """Its `author` is an admin and an operator, and owns all that is private."""
    before = snapshot()
    marks = {readers: f"{workspace.slug}{readers}mark" for readers in READERS}
    members, editors, admins, operators, private, nobody = marks.values()
    author = Person(f"author-of-{workspace.slug}", workspace, "admin")
    author.user.is_staff = author.user.is_superuser = True
    author.user.password = nobody
    author.user.save()
    actor = author.actor

    files = {"scripts/run.sh": PackFile(f"echo {members}".encode())}
    skill = author.write(f"Invoices {members}", files=files, permissions={"secrets": ["LEDGER"]})
    origin = Origin(members, evidence={private: 1})
    skill = update_skill(actor=actor, skill=skill, changes={"body": f"{BODY}{members} {LEAK}"}, origin=origin)
    (test,) = add_tests(actor=actor, skill=skill, tests=[(members, True)])
    draft = check(Document(skill.name, skill.description, editors), {}, Origin(editors))
    proposal = propose(actor=actor, draft=draft, skill=skill, source="manual", cause=Cause.AGENT)

    set_up_secret(actor=actor, name="LEDGER", value=nobody, hosts=[f"{admins}.test"], allow=True, grantee="")
    grant_secret(actor=actor, name="LEDGER", grantee=f"skill:{skill.pk}")
    invite(actor=actor, invitee=admins, role="admin")
    token, _secret = create_token(actor=actor, name=admins, scope="write")
    feed, _secret = create_feed(actor=actor, name=admins)
    folder = Folder.objects.create(workspace=workspace, path=f"/{operators}", skills_path=f"/{operators}/skills")
    Installation.objects.update_or_create({"embedding_model": operators}, pk=1)

    agent = save_agent(actor=actor, name=admins, soul=private, memory=private)
    save_knowledge(actor=actor, agent=agent, documents=[knowledge := Knowledge(title=private, text=private)])
    said = [{"role": "user", "content": private}]
    conversation = create_conversation(actor=actor, messages=said, title=private, agent=agent)
    round = Round.objects.create(conversation=conversation, status="waiting", material=private, error=private)
    round.recalled = [{"id": skill.pk, "slug": skill.slug, "name": skill.name, "version": 2}]
    round.save()
    call = {"id": "a", "type": "function", "function": {"name": "http_request", "arguments": f'"{private}"'}}
    Message.objects.create(conversation=conversation, round=round, role="user", content=private)
    Message.objects.create(conversation=conversation, round=round, role="assistant", tool_calls=[call])
    step = Message.objects.create(
        conversation=conversation, round=round, role="tool", tool_call_id="a", step=Step.WAITING
    )
    attachment = Attachment.objects.create(message=step, name=private, kind="text", size=1, data=private.encode())
    job = start_deposit(actor=actor, conversation=conversation)
    Job.objects.filter(pk=job.pk).update(status=Status.FAILED, notes=[private], progress=private, result={"a": private})
    Deposit.objects.filter(pk=job.pk).update(outcome=Outcome.NOT_READY, notes=[private])
    Notice.objects.create(membership=membership(author), kind=Kind.REVIEW, subject=private)

    objects = {
        "agent": agent,
        "attachment": attachment,
        "conversation": conversation,
        "document": knowledge,
        "event": Event.objects.filter(workspace_id=workspace.pk).first(),
        "feed": feed,
        "folder": folder,
        "grant": Grant.objects.get(workspace=workspace),
        "host": AllowedHost.objects.get(workspace=workspace),
        "group": Group.objects.create(name=operators),
        "invitation": Invitation.objects.get(invitee=admins),
        "job": job,
        "member": membership(author),
        "membership": membership(author),
        "proposal": proposal,
        "round": round,
        "skill": skill,
        "step": step,
        "test": test,
        "token": token,
        "user": author.user,
        "workspace": workspace,
    }
    ids = {f"{name}_id": row.pk for name, row in objects.items()}
    ids |= {"workspace": workspace.slug, "number": 1, "name": "LEDGER", "file_path": "scripts/run.sh"}
    texts = dict.fromkeys(["name", "title", "content", "message", "text", "description", "body_markdown"], "Changed")
    fields = texts | {
        **{name: ids[name] for name in ("skill_id", "agent_id", "round_id", "conversation_id")},
        **dict.fromkeys(["skill", "skills"], skill.pk),
        "skill_ids": [skill.pk],
        "agent": agent.pk,
        "round": round.pk,
        "grantee": f"agent:{agent.pk}",
        "copy_to": workspace.slug,
        "owner": author.user.pk,
        "owner_id": author.user.pk,
        "id": step.pk,
        "path": "scripts/run.sh",
        "version": 1,
        "value": LEAK,
        "up_to": 10**9,
        "role": "viewer",
        "scope": "read",
        "thumb": "up",
        **dict.fromkeys(["helpful", "confirmed", "should_recall"], True),
    }
    return World(author, marks, ids, fields, {key: row for key, row in snapshot().items() if key not in before})
