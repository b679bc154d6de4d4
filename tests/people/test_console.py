import re
from html import unescape

import pytest
from django.contrib.admin import site
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission, User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from audit.models import Event
from cadau.jobs.actions import enqueue
from cadau.jobs.models import Job
from cadau.workspaces.models.token import Token
from cadau.workspaces.models.workspace import Membership, Workspace
from skills.models.proposal import Proposal
from skills.models.skill import Skill
from skills.pack.export import PackFile
from tests.conftest import BODY, NOTES, Person
from tests.people.helpers import last_event, link_in, membership
from tests.people.world import build

SKILLS = "/admin/skills/skill/"


@pytest.fixture
def console(operator):
    return operator.browser


def edit(console, skill, **typed):
    fields = {"name": skill.name, "description": NOTES, "body_markdown": BODY.replace("\n", "\r\n"), "seen": 1}
    return console.post(f"{SKILLS}{skill.pk}/change/", fields | typed, follow=True).text


def act(console, url, action, *rows):
    return console.post(url, {"action": action, "_selected_action": [row.pk for row in rows]}, follow=True).text


def staff(workspace, *codenames):
    person = Person("staff", workspace, "viewer")
    User.objects.filter(pk=person.user.pk).update(is_staff=True)
    person.user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
    return person


def test_its_sign_in_is_cadaus_own(client, admin):
    assert client.get("/admin/", follow=True).request["PATH_INFO"] == "/accounts/login/"
    assert client.post("/admin/login/", {"username": "admin", "password": "x"}).url.startswith("/accounts/login/")
    assert admin.browser.get("/admin/", follow=True).status_code == 403


@pytest.mark.parametrize("few", [1, 200])
def test_skills_are_searched_and_filtered_across_workspaces(console, skill, outsider, monkeypatch, few):
    monkeypatch.setattr("cadau.workspaces.console.FEW_MATCHES", few)
    found = [outsider.write(name) for name in ("Weather", "Weather alerts")]
    assert list(console.get(SKILLS, {"q": "weather"}).context["cl"].result_list) == found[::-1]
    page = console.get(SKILLS, {"workspace__id__exact": skill.workspace_id, "state": "active"}).text
    assert (skill.name in page, "Weather" in page) == (True, False)


def test_an_edit_is_a_version_and_an_event_and_keeps_the_files(console, editor):
    skill = editor.write(files={"references/a.md": PackFile(b"notes", False)}, extra={"license": "MIT"})
    edit(console, skill)
    assert Skill.objects.get().version == 1

    edit(console, skill, body_markdown="New text\r\n", tools="http_request", reason="Shorter")
    skill = Skill.objects.get()
    assert (skill.version, skill.body_markdown, skill.permissions) == (2, "New text\n", {"tools": ["http_request"]})
    assert (list(skill.files), skill.extra) == (["references/a.md"], {"license": "MIT"})
    assert (*last_event()[:2], Event.objects.first().door) == ("skill.updated", "operator", "admin")
    assert "Shorter" in console.get(f"{SKILLS}{skill.pk}/history/").text
    assert not LogEntry.objects.exists()


@pytest.mark.parametrize(("typed", "cause"), [({"seen": 7}, "now at version 1"), ({"name": "Taken"}, "already exists")])
def test_a_refused_edit_keeps_what_was_typed(console, editor, skill, typed, cause):
    editor.write("Taken")
    page = edit(console, skill, body_markdown="My words", **typed)
    assert cause in page
    assert "My words" in page
    assert Skill.objects.get(pk=skill.pk).version == 1


def test_review_holds_an_operators_edit_too(console, skill):
    Workspace.objects.update(review_every_change=True)
    page = edit(console, skill, body_markdown="New text")
    assert "waits for a review" in page
    assert "changed successfully" not in page
    assert (Skill.objects.get().version, Proposal.objects.get().body_markdown) == (1, "New text")


def test_a_rollback_is_previewed_and_makes_a_new_version(console, skill):
    edit(console, skill, body_markdown="Broken")
    url = f"{SKILLS}{skill.pk}/versions/1/?from=2"
    assert "Broken" in console.get(url).text
    assert "now at version 2" in console.post(url, {"seen": 1}).text
    console.post(url, {"seen": 2})
    assert (Skill.objects.get().version, Skill.objects.get().body_markdown) == (3, BODY)
    assert last_event()[0] == "skill.rolled_back"


def test_list_actions_go_on_after_a_refusal(console, editor, skill):
    built_in = editor.write("Shipped")
    Skill.objects.filter(pk=built_in.pk).update(source="builtin")
    assert "can be paused, but not archived" in act(console, SKILLS, "archive", skill, built_in)
    assert last_event() == ("skill.archived", "operator", skill.name)
    assert console.post(f"{SKILLS}{built_in.pk}/change/", {"name": "Mine"}).status_code == 403


def test_workspaces_and_members_are_written_through_the_actions(console, viewer):
    console.post("/admin/workspaces/workspace/add/", {"name": "Lab", "slug": "lab"})
    lab = Workspace.objects.get(slug="lab")
    assert lab.skills.filter(source="builtin").exists()
    settings = {"name": "Lab", "recall_mode": "ranked", "daily_token_cap": 9}
    console.post(f"/admin/workspaces/workspace/{lab.pk}/change/", settings)
    assert Event.objects.first().detail == {"daily_token_cap": 9}

    members = "/admin/workspaces/membership/"
    console.post(f"{members}add/", {"workspace": lab.pk, "user": viewer.user.pk, "role": "viewer"})
    member = Membership.objects.get(workspace=lab, user=viewer.user)
    console.post(f"{members}{member.pk}/change/", {"role": "editor"})
    console.post(f"{members}{member.pk}/delete/", {"post": "yes"})
    actions = [event.action for event in Event.objects.all()[:3]]
    assert actions == ["member.removed", "member.role_changed", "member.added"]


def test_the_last_admin_cannot_be_demoted_removed_or_disabled(console, outsider):
    url = f"/admin/workspaces/membership/{membership(outsider).pk}"
    assert "last admin" in console.post(f"{url}/change/", {"role": "viewer"}).text
    assert "last admin" in console.post(f"{url}/delete/", {"post": "yes"}).text
    assert "last admin" in console.post(f"/admin/auth/user/{outsider.user.pk}/change/", {}).text
    assert Membership.objects.filter(user=outsider.user, role="admin", user__is_active=True).exists()


def test_a_token_is_revoked_and_a_failed_job_retried(console, editor):
    assert editor.api.get("/api/v1/skills").status_code == 200
    act(console, "/admin/workspaces/token/", "revoke", Token.objects.get())
    assert editor.api.get("/api/v1/skills").status_code == 401

    job = enqueue("some.task", actor=editor.actor)
    assert "Only a failed job" in act(console, "/admin/jobs/job/", "retry", job)
    Job.objects.update(status="failed")
    act(console, "/admin/jobs/job/", "retry", job)
    assert (Job.objects.get().status, last_event()[0]) == ("queued", "job.retried")


def test_an_operator_makes_an_account_lets_it_in_and_disables_it(console, operator, editor):
    console.post("/admin/auth/user/add/", {"username": "newcomer"})
    user = User.objects.get(username="newcomer")
    assert not user.has_usable_password()
    assert link_in(act(console, "/admin/auth/user/", "password_links", user), "/accounts/password/reset/key/")

    assert editor.api.get("/api/v1/skills").status_code == 200
    console.post(f"/admin/auth/user/{editor.user.pk}/change/", {})
    assert (last_event()[0], editor.api.get("/api/v1/skills").status_code) == ("account.changed", 401)
    assert "your own access" in console.post(f"/admin/auth/user/{operator.user.pk}/change/", {"is_active": "on"}).text


def test_a_group_gives_staff_their_rights(console, workspace):
    person = staff(workspace)
    assert person.browser.get(SKILLS).status_code == 403
    view = Permission.objects.get(codename="view_skill")
    console.post("/admin/auth/group/add/", {"name": "Readers", "permissions": [view.pk]})
    rights = {"is_active": "on", "is_staff": "on", "groups": [Group.objects.get().pk]}
    console.post(f"/admin/auth/user/{person.user.pk}/change/", rights)
    assert person.browser.get(SKILLS).status_code == 200


def test_staff_cannot_raise_their_own_rights_or_take_an_account(workspace, operator):
    person = staff(workspace, "add_user", "change_user", "view_user", "change_group", "add_group")
    raised = {"is_active": "on", "is_superuser": "on"}
    assert person.browser.post(f"/admin/auth/user/{person.user.pk}/change/", raised).status_code == 403
    assert person.browser.post("/admin/auth/group/add/", {"name": "Mine"}).status_code == 403
    assert "/reset/key/" not in act(person.browser, "/admin/auth/user/", "password_links", operator.user)


def test_not_even_an_operator_changes_the_audit_trail(console, skill):
    event = Event.objects.get()
    assert skill.name in console.get(f"/admin/audit/event/{event.pk}/change/").text
    for ending in ("add/", f"{event.pk}/change/", f"{event.pk}/delete/"):
        assert console.post(f"/admin/audit/event/{ending}", {"post": "yes"}).status_code == 403
    act(console, "/admin/audit/event/", "delete_selected", event)
    assert Event.objects.get() == event


@pytest.mark.parametrize(
    "query",
    [
        "auth/user/?password__startswith=m",
        "jobs/job/?notes__icontains=a",
        "skills/skill/?evidence__icontains=a",
        "workspaces/token/?digest__startswith=a",
        "workspaces/membership/?user__password__startswith=m",
    ],
)
def test_a_hidden_column_cannot_be_guessed_by_filtering_on_it(console, query):
    assert console.get(f"/admin/{query}").status_code == 400


@pytest.mark.parametrize(
    "url", ["skills/skill", "jobs/job", "audit/event", "workspaces/token", "workspaces/membership"]
)
def test_a_longer_list_takes_no_more_queries(console, workspace, url):
    def queries(number):
        person = Person(f"person{number}", workspace, "editor")
        person.write(f"Skill {number}")
        person.api_with("read")
        enqueue("some.task", actor=person.actor)
        with CaptureQueriesContext(connection) as captured:
            assert console.get(f"/admin/{url}/").status_code == 200
        return len(captured)

    assert queries(1) == queries(2) == queries(3)


def test_every_filter_search_and_sort_that_a_list_offers_works(console, workspace, outsider):
    world = build(workspace)
    for model in site._registry:
        url = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        links = set(re.findall(r'href="(\?[^"]+)"', console.get(url).text))
        for query in {*links, "?q=发票"}:
            assert console.get(url + unescape(query)).status_code == 200, url + query
        assert console.get(f"{url}{world.ids[f'{model._meta.model_name}_id']}/history/", follow=True).status_code == 200
    created = console.get("/admin/audit/event/", {"workspace": workspace.pk, "action": "skill.created"})
    assert [event.skill_id for event in created.context["cl"].result_list] == [world.ids["skill_id"]]
