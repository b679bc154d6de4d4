"""No list asks the database once a row. The pages are read from the URL table, so a new one is covered at once."""

from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver
from django.utils import timezone

from audit.models import Event
from cadau.jobs.models import Job
from cadau.workspaces.models.notice import Notice
from cadau.workspaces.models.workspace import Membership, Workspace
from conversations.models.agent import Agent
from conversations.models.conversation import Conversation
from conversations.models.permissions import Grant, Secret
from skills.access.health import KINDS
from skills.models.proposal import Proposal
from skills.models.rating import Rating
from skills.models.skill import Skill
from skills.models.trigger_test import TriggerTest
from skills.models.usage import Use
from skills.pack.export import PackFile
from tests.conftest import BODY

SEARCHES = ("skills?q=发票", "skills?state=archived", "review?status=decided", "skills/try?message=识别发票")
MUST_COVER = ("skills", "review", "insights", "insights/health", "audit", "messages", "agents", "settings/scripts")


def routes(patterns, prefix=""):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield f"/{prefix}{pattern.pattern}"


def addresses(skill):
    known = {"<slug:workspace>": "team", "<int:skill_id>": str(skill.pk)}
    for route in routes(get_resolver().url_patterns):
        for name, value in known.items():
            route = route.replace(name, value)
        if route.startswith(("/w/", "/api/v1/", "/admin/")) and "<" not in route and not route.endswith("/export"):
            yield route
    yield from (f"/w/team/{rest}" for rest in (*SEARCHES, *(f"insights/{kind}" for kind in KINDS)))


def grow(person, model, numbers):
    """A skill for each number, like `model`, and for the first 60 a row of everything else that is listed."""
    own, now = {"workspace": person.workspace}, timezone.now()
    same = {name: getattr(model, name) for name in ("description", "body_markdown", "files", "findings", "permissions")}
    revision = Workspace.objects.get().revision + 1
    Workspace.objects.update(revision=revision)
    skills = Skill.objects.bulk_create(
        Skill(name=f"发票 {n}", slug=f"s-{n}", source="manual", revision=revision, **own, **same) for n in numbers
    )
    Skill.objects.filter(pk__in=[skill.pk for skill in skills[1:80:2]]).update(archived_at=now)
    for skill in skills[:60]:
        user = User.objects.create(username=skill.slug)
        Membership.objects.create(user=user, role="editor", **own)
        Use.objects.create(skill=skill, version=1, door="api", user=user, at=now, **own)
        for round_id in range(3):
            Rating.objects.create(skill=skill, version=1, user=user, round_id=round_id, helpful=False, **own)
        TriggerTest.objects.create(
            workspace=skill.workspace, skill=skill, message=f"明天天气 {skill.pk}", should_recall=True, author=user
        )
        Proposal.objects.create(name=skill.name, skill=skill, author=user, cause="agent", **own)
        Proposal.objects.create(name=skill.name, status="rejected", decided_by=user, decided_at=now, **own)
        Event.objects.create(workspace_id=person.workspace.pk, action="skill.created", skill_id=skill.pk, actor=user)
        Job.objects.create(user=person.user, task="none", skill_id=skill.pk, status="done", **own)
        Notice.objects.create(membership=person.workspace.memberships.get(user=person.user), kind="review")
        agent = Agent.objects.create(owner=person.user, name=skill.slug, **own)
        Conversation.objects.create(author=person.user, agent=agent, title=skill.name, **own)
        Grant.objects.create(secret=Secret.objects.create(name=f"KEY_{skill.pk}", **own).name, skill=skill, **own)


def query_counts(person, skill):
    counts = {}
    for address in addresses(skill):
        client = person.api if address.startswith("/api/") else person.browser
        client.get(address)  # The first request may bring an index or a cached setting up to date.
        with CaptureQueriesContext(connection) as queries:
            status = client.get(address).status_code
        if status == 200:
            counts[address] = len(queries)
    return counts


def test_every_list_makes_as_many_queries_at_2000_skills_as_at_10(admin, monkeypatch):
    monkeypatch.setattr("skills.pages.insights.TEST_SECONDS", 600)
    User.objects.update(is_staff=True, is_superuser=True)
    files = {"scripts/run.py": PackFile(b"print(1)\n")}
    skill = admin.write(body=BODY + BODY, files=files, permissions={"secrets": ["ERP_TOKEN"]})
    admin.write("Renew a domain", "Use when: renewing a domain")
    admin.write("Renew the domain", "renewing a domain")
    grow(admin, skill, range(7))
    few = query_counts(admin, skill)
    grow(admin, skill, range(7, 1997))
    assert Skill.objects.count() == 2000
    assert few.keys() >= {*(f"/w/team/{page}" for page in MUST_COVER), "/admin/skills/skill/", "/api/v1/skills"}
    assert query_counts(admin, skill) == few
