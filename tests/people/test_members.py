from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.contrib.auth.models import User
from django.db import connection

from cadau.errors import Refused
from cadau.workspaces.access import Door, actor_for_token
from cadau.workspaces.actions.members import remove_member
from cadau.workspaces.actions.tokens import create_token
from cadau.workspaces.models.workspace import Membership
from tests.conftest import Person
from tests.people.helpers import last_event, membership


def set_role(by, person, role):
    return by.browser.post(by.url("set_role", membership(person).pk), {"role": role}, follow=True)


def remove(by, person):
    return by.browser.post(by.url("remove_member", membership(person).pk), follow=True)


def test_a_new_role_holds_at_once_for_tokens_too_and_its_holder_is_told(admin, editor):
    assert editor.api.post("/api/v1/skills", {"name": "Before"}).status_code == 201
    set_role(admin, editor, "viewer")
    assert last_event() == ("member.role_changed", "admin", "editor")
    assert editor.api.post("/api/v1/skills", {"name": "After"}).status_code == 403
    assert "admin changed your role to Viewer" in editor.browser.get(editor.url("notices")).text


def test_an_unknown_role_is_refused(admin, editor):
    assert set_role(admin, editor, "owner").status_code == 400
    assert editor.actor.role == "editor"


def test_removal_ends_pages_tokens_and_feeds_for_good(admin, editor, skill):
    feed = create_token(actor=editor.actor, name="feed", scope="feed")[1]
    assert editor.api.get("/api/v1/skills").status_code == 200
    remove(admin, editor)

    assert last_event() == ("member.removed", "admin", "editor")
    assert editor.browser.get(editor.url("skills")).status_code == 404
    assert admin.browser.get(admin.url("skill", skill.pk)).status_code == 200
    Membership.objects.create(workspace=admin.workspace, user=editor.user, role="editor")
    assert editor.api.get("/api/v1/skills").status_code == 401
    assert actor_for_token(feed, Door.FEED) is None


def test_anyone_may_leave_but_only_an_admin_removes_others(admin, editor, viewer):
    assert remove(editor, viewer).status_code == 403
    assert "No workspace yet" in remove(viewer, viewer).text


def test_an_admin_has_no_hold_on_the_members_of_another_workspace(admin, outsider):
    assert remove(outsider, admin).status_code == set_role(outsider, admin, "viewer").status_code == 404


def test_the_last_admin_who_can_sign_in_stays(admin, workspace):
    Person("away", workspace, "admin")
    User.objects.filter(username="away").update(is_active=False)
    assert "last admin" in remove(admin, admin).text
    assert "last admin" in set_role(admin, admin, "editor").text
    assert admin.actor.role == "admin"


@pytest.mark.django_db(transaction=True)
def test_two_admins_cannot_remove_each_other_at_once(admin, operator):
    def attempt(pair):
        with suppress(Refused):
            remove_member(actor=pair[0], member=pair[1])
        connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(attempt, [(admin.actor, membership(operator)), (operator.actor, membership(admin))]))
    assert Membership.objects.filter(role="admin").count() == 1
