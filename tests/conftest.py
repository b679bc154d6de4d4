"""The fixed cast: `admin`, `editor`, `viewer` and `operator` share the workspace "team"; `outsider` runs another."""

from datetime import timedelta
from functools import cached_property

import pytest
from django.contrib.auth.models import User
from django.core.cache import caches
from django.test import Client
from django.urls import reverse
from hypothesis import HealthCheck, settings
from rest_framework.test import APIClient

from cadau.jobs.models import Job, Status
from cadau.jobs.runner import run_job
from cadau.workspaces.access import Actor, Door, actor_for_member
from cadau.workspaces.actions.tokens import create_token
from cadau.workspaces.endpoints import forget_endpoints
from cadau.workspaces.models.workspace import Membership, Workspace
from skills.actions import usage
from skills.actions.skills import create_skill
from skills.pack.document import Document
from tests.model_server import ModelServer

pytest_plugins = ["tests.live"]

# The same examples on every run, however busy the machine is.
settings.register_profile("steady", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("steady")

NOTES = "适用：“识别发票”“发票入账”；用户上传发票或收据并要求识别、入账、汇总。\n不适用：开具发票、纯文字闲聊。"
BODY = "## 使用说明\n1. 读取发票号码。\n\n## 完成标准\n- 表里多了一行。\n\n## 失败信号\n- 图片读不清。\n"


class Person:
    def __init__(self, name, workspace, role):
        self.user = User.objects.create_user(name)
        self.workspace = workspace
        Membership.objects.create(workspace=workspace, user=self.user, role=role)

    @property
    def actor(self) -> Actor:
        return actor_for_member(self.user, self.workspace.slug, Door.PAGE)

    @cached_property
    def browser(self):
        """A signed-in client for pages."""
        client = Client()
        client.force_login(self.user)
        return client

    @cached_property
    def api(self):
        return self.api_with("write")

    def api_with(self, scope):
        client = APIClient()
        client.default_format = "json"
        client.token = create_token(actor=self.actor, name="tests", scope=scope)[1]
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {client.token}")
        return client

    def url(self, name, *arguments):
        return reverse(name, args=[self.workspace.slug, *arguments])

    def write(self, name="发票识别入账", description=NOTES, body=BODY, files=None, **header):
        return create_skill(actor=self.actor, document=Document(name, description, body, **header), files=files)


def review_everything(workspace):
    workspace.review_every_change = True
    workspace.save(update_fields=["review_every_change"])


@pytest.fixture(autouse=True)
def _nothing_goes_stale(monkeypatch):
    """Otherwise what a request reads and writes would depend on the machine's speed."""
    monkeypatch.setattr("cadau.workspaces.endpoints._KEEP_SECONDS", None)
    monkeypatch.setattr("cadau.workspaces.access._LAST_USED_STEP", timedelta(days=1))


@pytest.fixture(autouse=True)
def _empty_memory():
    """An earlier test's recalls wait in memory too, and its ids are given out again."""
    usage._tally.clear()
    for cache in caches.all():
        cache.clear()


@pytest.fixture
def workspace(db):
    """Empty: it has no built-in skills."""
    return Workspace.objects.create(slug="team", name="Team")


@pytest.fixture
def admin(workspace):
    return Person("admin", workspace, "admin")


@pytest.fixture
def editor(workspace):
    return Person("editor", workspace, "editor")


@pytest.fixture
def viewer(workspace):
    return Person("viewer", workspace, "viewer")


@pytest.fixture
def operator(workspace):
    person = Person("operator", workspace, "admin")
    person.user.is_staff = person.user.is_superuser = True
    person.user.save()
    return person


@pytest.fixture
def outsider(db):
    return Person("outsider", Workspace.objects.create(slug="other", name="Other"), "admin")


@pytest.fixture
def skill(editor):
    return editor.write()


@pytest.fixture
def model(monkeypatch):
    """A scripted model server that Cadau is configured to use."""
    with ModelServer() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        forget_endpoints()
        yield server


@pytest.fixture
def run_jobs(db):
    """Call it to run what is queued, as a worker would."""

    def run():
        while job := Job.objects.filter(status=Status.QUEUED).order_by("pk").first():
            run_job(job.pk)

    return run
