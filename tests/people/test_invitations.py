import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from audit.models import Event
from cadau.workspaces.actions.members import change_role, remove_member
from cadau.workspaces.models.invitation import Invitation
from tests.live import free_port
from tests.people.helpers import account, link_in, membership, who


def invite(person, invitees="newcomer", role="editor"):
    return person.browser.post(person.url("members"), {"invitees": invitees, "role": role})


@pytest.fixture
def link(admin):
    return link_in(invite(admin).text, "/join/")


def test_a_newcomer_gets_an_account_and_the_role(client, link):
    response = client.post(link, account("newcomer"), follow=True)
    user = User.objects.get(username=who(client))
    assert (user.memberships.get().role, user.is_staff) == ("editor", False)
    assert response.request["PATH_INFO"] == "/w/team/skills"
    assert Event.objects.filter(action="member.added", actor="admin", target="newcomer").exists()


def test_a_link_works_once(client, link):
    client.post(link, account("newcomer"))
    assert Client().post(link, account("second")).status_code == 404
    assert not User.objects.filter(username="second").exists()


def test_a_link_is_shown_once_and_never_stored(admin, link):
    key = link.removeprefix("/join/")
    assert key not in admin.browser.get(admin.url("members")).text
    assert key not in f"{Invitation.objects.values().get()}{list(Event.objects.values())}"


def test_someone_with_an_account_joins_a_second_workspace_only_by_choice(outsider, link):
    outsider.browser.get(link)
    assert outsider.user.memberships.count() == 1
    outsider.browser.post(link)
    assert set(outsider.user.memberships.values_list("role", flat=True)) == {"admin", "editor"}


def test_a_member_neither_changes_role_nor_uses_the_link_up(viewer, link):
    viewer.browser.post(link)
    assert (viewer.actor.role, Invitation.objects.count()) == ("viewer", 1)


def test_a_taken_name_keeps_the_link_and_that_account(client, link):
    assert "is taken" in client.post(link, account("Admin")).text
    assert (who(client), Invitation.objects.count()) == ("", 1)


@pytest.mark.parametrize("end", ["expired", "revoked", "maker demoted", "maker removed", "maker disabled"])
def test_a_link_ends(client, admin, operator, link, end):
    match end:
        case "expired":
            Invitation.objects.update(expires_at=timezone.now())
        case "revoked":
            operator.browser.post(operator.url("revoke_invitation", Invitation.objects.get().pk))
        case "maker demoted":
            change_role(actor=operator.actor, member=membership(admin), role="editor")
            change_role(actor=operator.actor, member=membership(admin), role="admin")
        case "maker removed":
            remove_member(actor=operator.actor, member=membership(admin))
        case "maker disabled":
            User.objects.filter(username="admin").update(is_active=False)
    assert client.post(link, account("newcomer")).status_code == 404


def test_a_pasted_list_gives_each_person_a_link_and_mails_the_addresses(admin, mail):
    page = invite(admin, "小王，A Reader <reader@example.com>;\r\n writer@example.com\t小王、").text
    assert page.count("/join/") == 3
    assert [message.to for message in mail] == [["reader@example.com"], ["writer@example.com"]]
    assert link_in(mail[0].body, "http://testserver/join/") in page


def test_a_dead_mail_server_loses_no_link(admin, mail, settings):
    settings.EMAIL_BACKEND, settings.EMAIL_PORT = "django.core.mail.backends.smtp.EmailBackend", free_port()
    page = invite(admin, "reader@example.com").text
    assert "did not take the message" in page
    assert "/join/" in page


@pytest.mark.parametrize(
    ("invitees", "role"), [(" , ", "editor"), ("x" * 255, "editor"), ("a", "owner"), ("\0", "admin")]
)
def test_a_bad_invitation_is_refused_on_the_form(admin, invitees, role):
    assert "errorlist" in invite(admin, invitees, role).text
    assert not Invitation.objects.exists()


def test_only_an_admin_invites_or_sees_invitations(editor, link):
    assert invite(editor).status_code == 403
    assert "newcomer" not in editor.browser.get(editor.url("members")).text


@pytest.mark.parametrize(("invitee", "roles"), [("new@example.com", ["viewer"]), ("Wei", ["admin", "viewer"])])
def test_inviting_an_address_again_ends_its_earlier_link(admin, invitee, roles):
    for role in ("admin", "viewer"):
        admin.browser.post(admin.url("members"), {"invitees": invitee, "role": role})
    assert sorted(Invitation.objects.values_list("role", flat=True)) == roles
