from django.contrib.auth.models import Permission
from django.utils import timezone

from audit.models import Event
from cadau.workspaces.models.token import Token
from cadau.workspaces.models.workspace import Workspace
from tests.people.helpers import last_event, link_in

SETTINGS = {"name": "Renamed", "recall_mode": "phrase", "review_every_change": "on", "daily_token_cap": "500"}


def test_an_admin_changes_the_settings_but_not_the_operators_cap(admin, workspace):
    Workspace.objects.update(daily_token_cap=100)
    admin.browser.post(admin.url("settings"), SETTINGS)
    workspace.refresh_from_db()
    assert (workspace.name, workspace.slug, workspace.daily_token_cap) == ("Renamed", "team", 100)
    assert Event.objects.first().detail == {"name": "Renamed", "recall_mode": "phrase", "review_every_change": True}


def test_an_operator_sets_the_cap(operator):
    operator.browser.post(operator.url("settings"), SETTINGS)
    assert Workspace.objects.get().daily_token_cap == 500
    page = operator.browser.post(operator.url("settings"), SETTINGS | {"daily_token_cap": 10**30})
    assert "errorlist" in page.text


def test_an_editor_only_reads_the_settings(editor):
    assert editor.browser.get(editor.url("settings")).status_code == 200
    assert editor.browser.post(editor.url("settings"), SETTINGS).status_code == 403


def test_making_a_workspace_takes_an_operators_permission(admin):
    assert admin.browser.post("/workspaces/new", {"name": "Lab"}).status_code == 403
    admin.user.user_permissions.add(Permission.objects.get(codename="add_workspace"))
    assert admin.browser.post("/workspaces/new", {"name": "Lab"}).url == "/w/lab/"


def test_a_token_is_shown_once_works_and_is_revoked(editor, client):
    response = editor.browser.post(editor.url("tokens"), {"name": "laptop", "scope": "read", "days": "30"})
    secret, token = link_in(response.text, "cadau_"), Token.objects.get()
    bearer = {"Authorization": f"Bearer {secret}"}
    assert "no-store" in response["Cache-Control"]
    assert secret not in editor.browser.get(editor.url("tokens")).text + str(Token.objects.values().get())
    assert (token.expires_at - timezone.now()).days == 29
    assert client.get("/api/v1/skills", headers=bearer).status_code == 200
    assert client.post("/api/v1/skills", {"name": "x"}, "application/json", headers=bearer).status_code == 403

    editor.browser.post(editor.url("revoke_token", token.pk))
    assert last_event() == ("token.revoked", "editor", "laptop")
    assert client.get("/api/v1/skills", headers=bearer).status_code == 401


def test_only_an_admin_sees_and_revokes_the_tokens_of_others(admin, editor, viewer):
    editor.browser.post(editor.url("tokens"), {"name": "laptop", "scope": "write", "days": ""})
    revoke = admin.url("revoke_token", Token.objects.get().pk)
    assert "laptop" not in viewer.browser.get(viewer.url("tokens")).text
    assert viewer.browser.post(revoke).status_code == 404
    assert "laptop" in admin.browser.get(admin.url("tokens")).text
    admin.browser.post(revoke)
    assert not Token.objects.get().is_live
