import re

import pytest

from audit.models import Event
from conversations.actions.agents import save_agent
from conversations.actions.permissions import allow_host, grant_secret
from conversations.models.permissions import Grant, Secret
from skills.actions.skills import update_skill
from tests.agent.web_server import WebServer
from tests.messages.helpers import TOKEN, Talk, bearing, http

DECLARES = {"tools": ["http_request"], "secrets": ["LEDGER_TOKEN"]}
PASTED = "Zq8vK2mW9xT4bN7cR1yH"


def grant(admin, holder):
    grant_secret(actor=admin.actor, name="LEDGER_TOKEN", grantee=f"{holder._meta.model_name}:{holder.pk}")


def test_a_granted_secret_reaches_its_host_and_nothing_else(talk, model, ledger, token, admin, agent):
    grant(admin, agent)
    model.queue(bearing(ledger.url))
    talk.say(f"The word is {TOKEN}")
    assert ledger.heard[0].headers["Authorization"] == f"Bearer {TOKEN}"
    assert "Bearer ${LEDGER_TOKEN}" in talk.results[0]
    assert TOKEN not in model.heard + talk.page + str(talk.messages) + Secret.objects.get().sealed_value
    used = Event.objects.get(action="secret.used")
    assert (used.actor, used.target, used.detail["host"]) == ("editor", "LEDGER_TOKEN", ledger.host)


def test_a_skill_needs_to_declare_be_granted_and_be_recalled(editor, model, ledger, token, admin, agent):
    def sent(message):
        ledger.heard.clear()
        model.queue(bearing(ledger.url), "Done")
        Talk(editor, agent).say(message)
        return bool(ledger.heard)

    skill = editor.write(permissions=DECLARES)
    assert not sent("帮我识别发票")
    assert "Not granted" in editor.browser.get(editor.url("skill", skill.pk)).text
    grant(admin, skill)
    assert sent("帮我识别发票")
    assert not sent("你好")
    update_skill(actor=editor.actor, skill=skill, changes={"permissions": {}})
    assert not sent("帮我识别发票")


def test_a_grant_is_for_one_agent_and_can_be_revoked(talk, editor, model, ledger, token, admin, agent):
    grant(admin, agent)
    model.queue(bearing(ledger.url), "Done", bearing(ledger.url))
    Talk(editor, save_agent(actor=editor.actor, name="Other", tools=["http_request"])).say()
    admin.browser.post(admin.url("grant_secret", "LEDGER_TOKEN"), {"revoke": Grant.objects.get().pk})
    talk.say()
    assert ("not granted" in talk.results[0], ledger.heard) == (True, [])
    assert Event.objects.filter(action__in=["secret.granted", "secret.revoked"]).count() == 2


def test_only_the_operator_can_name_a_variable(talk, model, ledger, admin, agent, monkeypatch):
    monkeypatch.setenv("LEDGER_TOKEN", "not-for-agents")
    monkeypatch.setenv("ERP_TOKEN", TOKEN)
    monkeypatch.setenv("CADAU_MAPPED_SECRETS", f"other/LEDGER_TOKEN=ERP_TOKEN@{ledger.host}")
    model.queue(bearing(ledger.url), "Done", bearing(ledger.url))
    talk.say()
    assert "not set" in talk.results[0]
    monkeypatch.setenv("CADAU_MAPPED_SECRETS", f"broken team/LEDGER_TOKEN=ERP_TOKEN@{ledger.host}")
    grant(admin, agent)
    talk.say()
    assert [heard.headers["Authorization"] for heard in ledger.heard] == [f"Bearer {TOKEN}"]
    assert TOKEN not in model.heard + admin.browser.get(admin.url("secret", "LEDGER_TOKEN")).text
    assert admin.browser.post(admin.url("delete_secret", "LEDGER_TOKEN")).status_code == 409


def test_a_token_that_a_host_issues_goes_back_to_it_alone_and_for_that_round(talk, model, ledger, admin):
    ledger.routes["/login"] = lambda request: (200, {"access_token": PASTED})
    issued = {"Authorization": "Bearer ${ACCESS_TOKEN}"}
    with WebServer() as other:
        allow_host(actor=admin.actor, host=other.host)
        again = http("GET", ledger.url, headers=issued)
        model.queue(http("GET", f"{ledger.url}/login"), again, http("GET", other.url, headers=issued), "Done", again)
        talk.say()
        talk.say()
    assert [heard.headers["Authorization"] for heard in ledger.heard + other.heard] == [None, f"Bearer {PASTED}"]
    assert PASTED not in model.heard + talk.page


def test_a_password_that_the_model_makes_up_is_masked_and_still_sent(talk, model, ledger):
    model.queue(http("POST", ledger.url, json={"user": "new", "password": PASTED}))
    talk.answer(talk.say())
    assert PASTED.encode() in ledger.heard[0].body
    assert PASTED not in str(talk.messages)


def test_a_pasted_credential_is_masked_and_can_be_stored_without_typing_it_again(admin, model, ledger):
    talk = Talk(admin, save_agent(actor=admin.actor, name="Mine", tools=["http_request"]))
    talk.say(f"Call {ledger.url}/rows with LEDGER_TOKEN={PASTED}")
    talk.say(f"It was {PASTED}")
    assert talk.messages[2]["content"] == "It was ${LEDGER_TOKEN}"
    offer = re.search(r'href="([^"]+pasted=\d+)"', talk.page)[1]
    form = admin.browser.get(offer)
    assert PASTED not in form.text
    assert admin.browser.post(offer, form.context["form"].initial).url == admin.url("conversation", talk.id)
    model.queue(bearing(ledger.url))
    talk.say()
    assert ledger.heard[0].headers["Authorization"] == f"Bearer {PASTED}"
    assert PASTED not in model.heard
    assert "pasted=" not in talk.page


def test_the_answer_to_a_request_for_a_password_is_masked(talk, model):
    model.queue("What is the database's password?")
    talk.say("Back up the shop's database")
    talk.say("pebblecreek")
    assert talk.messages[2]["content"] == "${PASSWORD}"
    assert "pebblecreek" not in model.heard


def test_a_pasted_value_does_not_take_a_stored_secrets_name(talk, token, admin):
    talk.say(f"LEDGER_TOKEN={PASTED}")
    assert talk.messages[0]["content"] == "LEDGER_TOKEN=${LEDGER_TOKEN_2}"
    assert "An admin can store it" in talk.page
    assert admin.browser.get(admin.url("new_secret"), {"pasted": talk.round.credentials.get().pk}).status_code == 404


def test_a_value_written_down_before_it_was_stored_is_kept_from_the_model(talk, model, request):
    talk.say(f"Remember {TOKEN}")
    request.getfixturevalue("token")
    model.requests.clear()
    talk.say()
    assert TOKEN not in model.heard


def test_a_stored_value_cannot_be_pointed_at_a_new_host_without_knowing_it(admin, token, ledger):
    address = admin.url("secret", "LEDGER_TOKEN")
    assert "enter the value again" in admin.browser.post(address, {"hosts": "other.example"}).text
    assert Secret.objects.get().hosts == [ledger.host]
    admin.browser.post(address, {"hosts": "https://Other.example/v1， b.example", "value": TOKEN})
    assert Secret.objects.get().hosts == ["b.example", "other.example"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"name": "lower case"}, "capital letters"),
        ({"name": "LEDGER_TOKEN"}, "already a secret"),
        ({"value": "abc"}, "could not be masked"),
        ({"hosts": "*"}, "not a host"),
        ({"hosts": ","}, "at least one host"),
    ],
)
def test_a_bad_secret_is_refused_without_showing_its_value(admin, token, change, cause):
    page = admin.browser.post(admin.url("new_secret"), {"name": "KEY", "value": PASTED, "hosts": "a.example"} | change)
    assert (cause in page.text, PASTED in page.text, Secret.objects.count()) == (True, False, 1)


def test_unset_secrets_are_shown_and_a_deleted_secret_loses_its_grants(admin, editor, token):
    skill = editor.write(permissions=DECLARES)
    grant(admin, skill)
    assert "Ready" in editor.browser.get(editor.url("skill", skill.pk)).text
    admin.browser.post(admin.url("delete_secret", "LEDGER_TOKEN"))
    assert not Grant.objects.exists()
    assert "Not set" in editor.browser.get(editor.url("skill", skill.pk)).text
    assert skill.name in admin.browser.get(admin.url("secrets")).text


@pytest.mark.parametrize("name", ["secrets", "new_secret", "hosts", "scripts"])
def test_the_settings_are_for_admins(admin, editor, name):
    assert [person.browser.get(person.url(name)).status_code for person in (admin, editor)] == [200, 403]


def test_a_password_that_comes_after_a_moment_is_masked(talk, model):
    model.queue("What is the database's password?", "Take your time.")
    for words in ("Back up the shop's database", "one sec", "pebblecreek"):
        talk.say(words)
    assert talk.messages[4]["content"] == "${PASSWORD}"
    assert "pebblecreek" not in model.heard


@pytest.mark.parametrize("path", ["/oauth/token", "/api/getToken?app=shop", "/login"])
def test_a_bare_token_that_a_host_issues_is_masked_and_can_be_used(talk, model, ledger, path):
    ledger.routes[path.partition("?")[0]] = lambda request: (200, PASTED.encode())
    model.queue(http("GET", ledger.url + path), http("GET", ledger.url, headers={"Authorization": "Bearer ${TOKEN}"}))
    talk.say()
    assert PASTED not in model.heard + talk.page + str(talk.messages)
    assert ledger.heard[1].headers["Authorization"] == f"Bearer {PASTED}"


def test_a_reply_that_only_speaks_of_a_token_is_left_whole(talk, model):
    model.queue(reply := "You need a token and MicroK8s for that.")
    talk.say()
    assert talk.messages[1]["content"] == reply


def test_a_secret_in_passing_is_masked_in_a_title_and_an_agents_memory(editor, talk):
    words = "the db password is maplesyrup, do not share"
    editor.api.patch(talk.path, {"title": words})
    assert "db password is" in editor.api.get(talk.path).json()["title"]
    assert "maplesyrup" not in talk.page + save_agent(actor=editor.actor, name="Notes", memory=words).memory
