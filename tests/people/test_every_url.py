"""Every address, with real ids and every method, as each kind of person who must not get everything.

A new page is covered as soon as it has a URL. It is closed to a viewer's writes until it is listed here.
"""

import re

import pytest
from django.contrib.auth.models import Permission
from django.test import Client

from cadau.workspaces.actions.members import remove_member
from conversations.agent import turn
from conversations.models.agent import Agent
from tests.conftest import Person
from tests.people.helpers import membership
from tests.people.walk import walk
from tests.people.world import PRIVATE, READERS, build

GUARDED = ("/w/", "/chat/", "/api/v1/", "/admin/", "/mcp", "/v1/", "/feeds/", "/setup/", "/join/", "/workspaces/")
PUBLIC = ("/api/v1/openapi.json", "/api/v1/docs", "/admin/password_change/", "/admin/logout/")
# These are asked with POST, and change nothing.
QUESTIONS = r"/mcp/?|/v1/chat/completions|/api/v1/recall|/w/[^/]+/(skills/(try|bulk)|agents/skills)"
# With these, a viewer changes only what is their own.
VIEWERS_OWN = (
    r"/api/v1/(feeds|agents|conversations(/import)?|skills/[^/]+/rating)"
    r"|/w/[^/]+/(connect|notices|settings/tokens|agents/new|messages/(send|import))"
)
ADMINS_WORK = r".*/(settings(?!/tokens$)|audit|purge|withdraw|secrets|hosts|script).*"
PRIVATE_ID = r".*<int:(agent|attachment|conversation|round|job)_id>.*"
# Rows that any request may write.
INCIDENTAL = {"session", "pace"}


@pytest.fixture
def world(workspace, monkeypatch):
    # On this thread, so that the walk sees what a reply writes, and can undo it.
    monkeypatch.setattr(turn, "start", turn.play)
    return build(workspace)


def visit(person, world, scope="write", only="/", **ids):
    client = person.api_with(scope)
    client.get("/api/v1/me")  # A token's first use is a write.
    return list(walk(person.browser, client.token, world.ids | ids, world.fields, only))


def faults(answers, world, *, may_open, may_read=(), may_write=lambda name: False):
    """`may_write` is asked about a model whose row in the world was changed, or pointed at by a new row."""
    found = set()
    for answer in answers:
        if answer.status == 500:
            found.add(f"{answer} failed")
        if not (answer.refused or may_open(answer)):
            found.add(f"{answer} was not refused")
        shown = [readers for readers, mark in world.marks.items() if mark in answer.text.lower()]
        found |= {f"{answer} shows what is for {readers}" for readers in shown if readers not in may_read}
        touched = {model._meta.model_name for model, pk in _touched(answer) if (model, pk) in world.rows}
        found |= {f"{answer} wrote to a {name}" for name in touched if not may_write(name)}
    return sorted(found)


def _touched(answer):
    yield from answer.changed
    for (model, _pk), row in answer.added.items():
        yield from ((key.related_model, row[key.attname]) for key in model._meta.concrete_fields if key.is_relation)


def writes(answers):
    """Whose rows they are does not matter."""
    written = {(str(answer), key[0]._meta.model_name) for answer in answers for key in (*answer.changed, *answer.added)}
    return sorted(write for write in written if write[1] not in INCIDENTAL)


def is_public(answer):
    return answer.route in PUBLIC or not answer.route.startswith(GUARDED)


def test_the_walk_reaches_real_objects_and_notices_reads_and_writes(world):
    answers = visit(world.author, world)
    named = {answer.route for answer in answers if answer.names_an_object and not answer.route.startswith("/admin/")}
    assert sorted(named - {answer.route for answer in answers if not answer.refused}) == []
    assert faults(answers, world, may_open=bool, may_read=READERS[:-1], may_write=bool) == []
    found = " ".join(faults(answers, world, may_open=bool))
    for readers in READERS[:-1]:
        assert f"shows what is for {readers}" in found
    for name in ("skill", "proposal", "secret", "token", "invitation", "folder", "job", *PRIVATE):
        assert f"wrote to a {name}" in found


def test_a_stranger_gets_nothing(world):
    answers = list(walk(Client(), "", world.ids, world.fields))
    assert faults(answers, world, may_open=is_public) + writes(answers) == []


def test_a_removed_member_gets_nothing_with_their_old_session_and_token(world, admin):
    token = admin.api.token
    remove_member(actor=world.author.actor, member=membership(admin))
    answers = list(walk(admin.browser, token, world.ids, world.fields))
    assert faults(answers, world, may_open=is_public) + writes(answers) == []


@pytest.mark.parametrize("address", ["team", "other"])
def test_an_outsider_gets_nothing_under_either_workspaces_address(world, outsider, address):
    own = ("/api/", "/chat/", "/mcp", "/v1/", *(["/w/"] if address == "other" else []))

    def may_open(answer):
        return is_public(answer) or (answer.route.startswith(own) and not answer.names_an_object)

    answers = visit(outsider, world, only="/" if address == "team" else "/w/", workspace=address)
    assert faults(answers, world, may_open=may_open) == []


def test_an_outsider_cannot_tie_their_own_objects_to_ours(world, outsider):
    theirs = build(outsider.workspace)
    theirs.author.user.is_superuser = False
    theirs.author.user.save()
    theirs.fields = world.fields
    assert faults(visit(theirs.author, theirs, only=("/w/", "/api/")), world, may_open=bool) == []


def test_a_viewer_reads_skills_and_writes_only_their_own_things(world, viewer):
    def may_open(answer):
        return answer.method == "GET" or is_public(answer) or re.fullmatch(f"{QUESTIONS}|{VIEWERS_OWN}", answer.route)

    answers = visit(viewer, world)
    # A conversation points at the workspace, and a rating at a skill.
    pointed_at = ("workspace", "skill").__contains__
    assert faults(answers, world, may_open=may_open, may_read=["members"], may_write=pointed_at) == []
    assert [str(answer) for answer in answers if answer.changed & world.rows.keys()] == []


def test_an_editor_does_no_admins_work(world, editor):
    def may_open(answer):
        return answer.method == "GET" or not re.fullmatch(ADMINS_WORK, answer.route)

    def may_write(name):
        return name in ("workspace", "skill", "proposal", "triggertest", "user")

    answers = visit(editor, world, only=("/w/", "/api/"))
    assert faults(answers, world, may_open=may_open, may_read=READERS[:2], may_write=may_write) == []


@pytest.mark.parametrize("who", ["admin", "operator"])
def test_no_role_opens_anothers_conversation(world, request, who):
    def may_open(answer):
        return not re.fullmatch(PRIVATE_ID, answer.route)

    answers = visit(request.getfixturevalue(who), world)
    may_read = READERS[: 4 if who == "operator" else 3]
    # A grant of a secret points at an agent, and a member's notices go when they are removed.
    closed = PRIVATE - {"agent", "notice"}
    assert faults(answers, world, may_open=may_open, may_read=may_read, may_write=lambda name: name not in closed) == []
    assert [str(answer) for answer in answers if (Agent, world.ids["agent_id"]) in answer.changed] == []


def test_a_read_only_token_writes_nothing(world):
    answers = visit(world.author, world, scope="read", only=("/api/", "/mcp", "/v1/"))
    assert writes(answers) == []


def test_a_feeds_token_opens_nothing_else(world):
    answers = visit(world.author, world, scope="feed", only=("/api/", "/mcp", "/v1/"))
    assert faults(answers, world, may_open=is_public) + writes(answers) == []


@pytest.mark.parametrize("may_view", [True, False])
def test_staff_who_may_at_most_view_change_nothing_and_read_nothing_private(world, outsider, may_view):
    staff = Person("staff", outsider.workspace, "viewer")
    staff.user.is_staff = True
    staff.user.save()
    staff.user.user_permissions.set(Permission.objects.filter(codename__startswith="view_") if may_view else [])

    def may_open(answer):
        return answer.route.startswith("/admin/")

    answers = visit(staff, world, only=("/admin/", "/w/", "/workspaces/"))
    assert faults(answers, world, may_open=may_open, may_read=READERS[:4] if may_view else []) + writes(answers) == []
    assert any(world.marks["members"] in answer.text for answer in answers) == may_view
