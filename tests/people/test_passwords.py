from io import StringIO

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from cadau.workspaces.actions.setup import setup_path
from tests.live import PASSWORD
from tests.people.helpers import account, give_password, last_event, link_in, membership, sign_in, who

RESET = "/accounts/password/reset/"
NEW = "another long password"


def use(link):
    client = Client()
    form = client.get(link, follow=True).request["PATH_INFO"]
    client.post(form, {"password1": NEW, "password2": NEW})
    return client


def test_with_mail_a_link_sets_a_new_password_once(client, editor, mail, settings):
    settings.CADAU_PUBLIC_URL = "https://cadau.example.com"
    give_password(editor, email="editor@example.com")
    client.post(RESET, {"email": "Editor@Example.com"})
    link = link_in(mail[0].body.split("https://cadau.example.com")[1], RESET)

    assert who(use(link)) == "editor"
    assert (who(sign_in("editor", NEW)[0]), who(sign_in("editor", PASSWORD)[0])) == ("editor", "")
    assert who(use(link)) == ""


def test_an_unknown_address_or_a_company_account_gets_the_same_answer_and_no_mail(client, editor, mail):
    editor.user.email = "editor@example.com"
    editor.user.save()
    answers = {client.post(RESET, {"email": f"{name}@example.com"}).url for name in ("editor", "nobody")}
    assert (len(answers), mail) == (1, [])


def test_without_mail_the_page_says_whom_to_ask(client, db):
    assert "ask an operator" in client.get(RESET).text


@pytest.mark.parametrize("has_password", [True, False])
def test_an_operators_link_sets_the_password_ends_old_sessions_and_is_told(operator, editor, has_password):
    if has_password:
        give_password(editor)
    assert who(editor.browser) == "editor"
    page = operator.browser.post(operator.url("password_link", membership(editor).pk)).text
    assert last_event() == ("member.password_link_issued", "operator", "editor")

    client = use(link_in(page, RESET))
    assert "operator made a link" in client.get(editor.url("notices")).text
    assert (who(editor.browser), who(sign_in("editor", NEW)[0])) == ("", "editor")


def test_the_command_lets_in_an_account_that_never_signed_in(editor):
    printed = StringIO()
    call_command("password_link", "Editor", stdout=printed)
    use(link_in(printed.getvalue(), RESET))
    assert who(sign_in("editor", NEW)[0]) == "editor"


def test_a_workspace_admin_can_take_over_no_account(admin, viewer, operator):
    for person in (viewer, operator):
        response = admin.browser.post(admin.url("password_link", membership(person).pk))
        assert response.status_code == 403
        assert RESET not in response.text


def test_a_new_address_counts_only_once_it_is_confirmed(client, db, mail):
    client.post(setup_path(), account("first", email="old@example.com", workspace_name="Team"))
    asked = client.post("/accounts/email/", {"email": "new@example.com", "action_add": ""})
    assert "mailed to new@example.com" in client.post(asked.url, {"password": PASSWORD}, follow=True).text
    Client().post(RESET, {"email": "new@example.com"})
    assert len(mail) == 1
    assert User.objects.get().email == "old@example.com"

    client.post(link_in(mail[0].body, "/accounts/confirm-email/"))
    assert User.objects.get().email == "new@example.com"
    mail.clear()
    Client().post(RESET, {"email": "old@example.com"})
    assert mail == []
