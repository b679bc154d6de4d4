import pytest
from django.contrib.auth.models import User
from django.test import Client

from cadau.workspaces.actions.bootstrap import bootstrap
from cadau.workspaces.actions.setup import setup_path
from cadau.workspaces.models.installation import Installation
from cadau.workspaces.models.workspace import Workspace
from tests.people.helpers import account, who

pytestmark = pytest.mark.django_db


def test_the_link_makes_a_signed_in_operator_and_a_workspace(client):
    response = client.post(setup_path(), account("王芳", workspace_name="市场部"), follow=True)

    user = User.objects.get()
    assert (who(client), user.is_superuser, user.is_staff) == ("王芳", True, True)
    assert response.request["PATH_INFO"] == "/w/shichangbu/skills"
    assert user.memberships.get().role == "admin"


def test_the_link_works_once_even_if_the_operator_goes(client):
    link = setup_path()
    client.post(link, account("first", workspace_name="Team"))
    assert setup_path() is None

    User.objects.update(is_superuser=False)
    assert Client().post(link, account("second", workspace_name="Mine")).status_code == 404
    assert setup_path() not in (None, link)


def test_the_link_survives_a_restart_and_is_not_stored_in_the_clear():
    assert setup_path() == setup_path()
    assert setup_path().removeprefix("/setup/") not in str(Installation.objects.values().get())


@pytest.mark.parametrize("key", ["0" * 40, "密", "x"])
def test_no_other_link_works(client, key):
    assert client.get(f"/setup/{key}").status_code == 404
    setup_path()
    assert client.post(f"/setup/{key}", account("first", workspace_name="Team")).status_code == 404


def test_an_operator_made_another_way_ends_the_link(client):
    link = setup_path()
    User.objects.create_superuser("root")
    assert client.get(link).status_code == 404


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (account("first", "short"), "too short"),
        (account("first", "1234567890"), "too common"),
        (account("first", password2="something else"), "passwords differ"),
        (account("two words"), "valid username"),
        (account("nul\0"), "Null characters"),
        (account("ROBOT"), "is taken"),
    ],
)
def test_a_refused_form_names_the_cause_and_keeps_the_link(client, typed, cause):
    bootstrap(username="robot", slug="ci")
    link = setup_path()
    page = client.post(link, typed | {"workspace_name": "Kept"}).text
    assert cause in page
    assert "Kept" in page
    assert (setup_path(), User.objects.count()) == (link, 1)


def test_a_workspace_name_that_gives_a_taken_or_no_address_still_works(operator):
    for name in ("Team", "Team", "!!!"):
        operator.browser.post("/workspaces/new", {"name": name})
    assert set(Workspace.objects.values_list("slug", flat=True)) == {"team", "team-2", "team-3", "workspace"}


def test_bootstrap_finds_a_user_whatever_the_case_and_promotes_them(viewer):
    bootstrap(username="VIEWER", slug="Team")
    assert (User.objects.count(), viewer.actor.role) == (1, "admin")
