from ipaddress import ip_network

import pytest
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.utils import timezone

from cadau.workspaces.models.workspace import Membership
from cadau.workspaces.visitor import client_address, local_time
from tests.people.helpers import account, give_password, sign_in, who


def test_signing_in_ignores_the_case_of_the_name(editor):
    give_password(editor)
    assert who(sign_in(" Editor ")[0]) == "editor"


def test_a_disabled_account_cannot_sign_in(editor):
    give_password(editor, is_active=False)
    assert who(sign_in("editor")[0]) == ""


def test_there_is_no_open_sign_up(client, db):
    assert "You need an invitation" in client.post("/accounts/signup/", account("stranger")).text
    assert not User.objects.exists()


def test_guessing_one_password_is_stopped_from_every_address(editor):
    give_password(editor)
    for number in range(5):
        sign_in("editor", "a guess", REMOTE_ADDR=f"192.0.2.{number}")
    client, response = sign_in("editor", REMOTE_ADDR="192.0.2.99")
    assert "Too many failed login attempts" in response.text
    assert who(client) == ""


def test_behind_a_proxy_one_guesser_is_stopped_and_the_others_are_not(editor):
    give_password(editor)
    for number in range(30):
        sign_in(f"name{number}", "a guess", HTTP_X_FORWARDED_FOR=f"198.51.100.{number}, 192.0.2.1")
    assert who(sign_in("editor", HTTP_X_FORWARDED_FOR="192.0.2.1")[0]) == ""
    assert who(sign_in("editor", HTTP_X_FORWARDED_FOR="192.0.2.2")[0]) == "editor"


@pytest.mark.parametrize(
    ("peer", "forwarded", "expected"),
    [
        ("192.0.2.1", "198.51.100.1", "192.0.2.1"),
        ("127.0.0.1", "", "127.0.0.1"),
        ("127.0.0.1", "not an address", "127.0.0.1"),
        ("::ffff:127.0.0.1", "2001:db8::1", "2001:db8::1"),
        ("127.0.0.1", "198.51.100.1, 192.0.2.1, 10.0.0.7", "192.0.2.1"),
    ],
)
def test_only_our_own_proxies_are_believed(rf, settings, peer, forwarded, expected):
    settings.CADAU_TRUSTED_PROXIES = [*settings.CADAU_TRUSTED_PROXIES, ip_network("10.0.0.0/8")]
    assert client_address(rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)) == expected


@pytest.mark.parametrize(("cookie", "zone"), [("Asia/Shanghai", "Asia/Shanghai"), ("../etc", "UTC"), ("", "UTC")])
def test_a_request_runs_in_the_visitors_time_zone(rf, cookie, zone):
    view = local_time(lambda request: HttpResponse(timezone.get_current_timezone_name()))
    assert view(rf.get("/", HTTP_COOKIE=f"timezone={cookie}")).text == zone
    assert timezone.get_current_timezone_name() == "UTC"


def test_someone_with_no_workspace_is_told_how_to_get_one(viewer, operator):
    Membership.objects.all().delete()
    assert "invitation link" in viewer.browser.get("/").text
    assert operator.browser.get("/").url == "/workspaces/new"


def test_the_start_page_is_the_workspace_last_switched_to(editor, outsider):
    Membership.objects.create(workspace=outsider.workspace, user=editor.user, role="viewer")
    assert editor.browser.get("/").url == "/w/other/skills"
    editor.browser.get("/w/team/")
    assert editor.browser.get("/").url == "/w/team/skills"


@pytest.mark.parametrize(("chosen", "expected"), [(True, "zh-hans"), (False, "en")])
def test_only_a_chosen_language_follows_a_person_to_another_browser(editor, chosen, expected):
    give_password(editor)
    first, _response = sign_in("editor", HTTP_ACCEPT_LANGUAGE="zh-CN")
    if chosen:
        first.post("/accounts/language", {"language": "zh-hans"})
    second, _response = sign_in("editor", HTTP_ACCEPT_LANGUAGE="en-GB")
    assert f'<html lang="{expected}">' in second.get(editor.url("skills")).text
