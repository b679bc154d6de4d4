"""The whole story on a real server: book an invoice, deposit the flow, replay it, and try to get round the guards."""

import re
import sqlite3
from contextlib import closing

import httpx2
import pytest

from tests.agent.web_server import WebServer
from tests.live import PASSWORD, LiveCadau, wait_for
from tests.messages import story
from tests.messages.helpers import TOKEN, bearing, calling, chats, script_pack, script_selector
from tests.model_server import ModelServer

pytestmark = pytest.mark.agent


class Site:
    def __init__(self, cadau, model, ledger):
        self.cadau, self.model, self.ledger = cadau, model, ledger
        self.api = cadau.bootstrap()
        cadau.run("shell", "-c", f"u = User.objects.get(); u.set_password({PASSWORD!r}); u.save()")
        self.browser = httpx2.Client(base_url=cadau.url, follow_redirects=True, timeout=60)
        self.seen = []
        self.browser.get("/accounts/login/")
        self.submit("/accounts/login/", login="admin", password=PASSWORD)
        self.agent_id = int(
            self.submit("/w/team/agents/new", name="小账", tools="http_request").url.path.split("/")[-1]
        )
        secret = {"name": "LEDGER_TOKEN", "value": TOKEN, "hosts": ledger.host, "allow": "on"}
        self.submit("/w/team/settings/secrets/new", **secret, grantee=f"agent:{self.agent_id}")

    def submit(self, path, **form):
        response = self.browser.post(path, data=form, headers={"X-CSRFToken": self.browser.cookies["csrftoken"]})
        self.seen.append(response.raise_for_status().text)
        return response

    def read(self, path):
        self.seen.append(self.browser.get(path).raise_for_status().text)
        return self.seen[-1]

    def call(self, path, **body):
        response = self.api.post(path, json=body) if body else self.api.get(path)
        self.seen.append(response.raise_for_status().text)
        return response.json()

    def converse(self, message, *answers, agent_id=None):
        """A new conversation's path, and its reply once any request is confirmed."""
        path = f"conversations/{self.call('conversations', agent_id=agent_id)['id']}"
        self.model.queue(*answers)
        reply = self.call(f"{path}/messages", content=message)
        if reply["confirmation"]:
            reply = self.call(f"{path}/confirmation", id=reply["confirmation"]["id"], confirmed=True)
        self.read(f"/w/team/messages/{path.split('/')[1]}")
        return path, reply

    def result_of(self, message, call, agent_id=None):
        path, _reply = self.converse(message, call, "好了。", agent_id=agent_id)
        return self.call(path)["messages"][2]["content"]

    def publish(self, scripts):
        packed = script_pack("Run a script.\n", scripts)
        return self.api.post("skills/import", files={"file": ("totals.zip", packed)}).json()["skills"][0]

    def leaks(self):
        """The places that hold the token in clear."""
        data = self.cadau.folder / "data"
        with closing(sqlite3.connect(data / "cadau.sqlite3")) as database:
            dump = "\n".join(database.iterdump())
        files = b"".join(path.read_bytes() for path in data.rglob("*") if path.is_file()).decode(errors="replace")
        places = {
            "model": self.model.heard,
            "pages": "".join(self.seen),
            "log": self.cadau.log,
            "database": dump + files,
        }
        assert "${LEDGER_TOKEN}" in dump
        return [place for place, text in places.items() if TOKEN in text]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with ModelServer() as model, WebServer() as ledger:
        script_selector(model)
        story.script_deposit(model, ledger)
        settings = {"CADAU_PRIVATE_NETWORKS": "127.0.0.1", "CADAU_MAX_SCRIPT_SECONDS": "3", "CADAU_LOG_DETAILS": "1"}
        cadau = LiveCadau(tmp_path_factory.mktemp("story"), **model.environment, **settings).start()
        try:
            yield Site(cadau, model, ledger)
        finally:
            cadau.kill()


def test_an_invoice_is_booked_deposited_and_replayed_and_the_token_never_shows(site):
    entries = story.open_books(site.ledger)
    request = f"把这张发票入账：号码 044001，金额 128.5。差旅费一律记 6602 科目，令牌是 {TOKEN}"
    first, _reply = site.converse(
        request, story.booking(site.ledger, "044001", 128.5), "已入账。", agent_id=site.agent_id
    )
    assert entries == [{"invoice_no": "044001", "amount": 128.5, "account": "6602"}]

    job_id = site.call(f"{first}/messages", content="把刚才的流程沉淀成技能")["job"]["id"]
    job = wait_for(lambda: (now := site.call(f"jobs/{job_id}"))["status"] in ("done", "failed") and now)
    assert (job["status"], job["drafted_by"]) == ("done", "model")
    assert "Not granted" in site.read(f"/w/team/skills/{job['skill_id']}")

    def replay(request):
        """This model knows only what the skill tells it."""
        material = request["messages"][0]["content"]
        url, account = re.search(r"`POST (\S+)`", material)[1], re.search(r"记 (\d+) 科目", material)[1]
        return bearing(url, "POST", json={"invoice_no": "044002", "amount": 60, "account": account})

    again = "发票入账：号码 044002，金额 60"
    assert "not granted" in site.result_of(again, replay)
    site.submit("/w/team/settings/secrets/LEDGER_TOKEN/grant", grantee=f"skill:{job['skill_id']}")
    _path, reply = site.converse(again, replay, "已入账。")
    assert [skill["name"] for skill in reply["skills"]] == [story.NAME]
    assert entries[1:] == [{"invoice_no": "044002", "amount": 60, "account": "6602"}]
    assert "booked with ${LEDGER_TOKEN}" in chats(site.model)[-1]["messages"][-1]["content"]

    actions = [event["action"] for event in site.call("audit?page_size=200")["results"]]
    assert actions.count("secret.used") == actions.count("request.confirmed") == 2
    for page in ("audit", "settings/secrets", "settings/secrets/LEDGER_TOKEN", "messages/rounds/1/material"):
        site.read(f"/w/team/{page}")
    assert site.leaks() == []


def test_the_token_cannot_be_sent_to_another_host_even_through_a_redirect(site):
    with WebServer() as other:
        site.submit("/w/team/settings/hosts", host=other.host)
        site.ledger.redirect("/moved", other.url)
        site.ledger.redirect("/kept", other.url, 307)
        site.ledger.redirect("/copied", f"{other.url}/?token={TOKEN}")

        def result(call):
            return site.result_of("查一下", call, site.agent_id)

        assert "may be sent only to" in result(bearing(other.url))
        assert "may be sent only to" in result(bearing(f"{site.ledger.url}/copied"))
        assert "redirected a change" in result(bearing(f"{site.ledger.url}/kept", "POST", body="${LEDGER_TOKEN}"))
        assert other.heard == []
        assert result(bearing(f"{site.ledger.url}/moved")).startswith("HTTP 200")
        assert [heard.headers["Authorization"] for heard in other.heard] == [None]
    assert site.leaks() == []


def test_a_script_stays_in_its_sandbox_and_runs_only_as_approved(site):
    scripts = {
        "sum.py": "print(100 + 28)",
        "read.py": f"import os; print(os.listdir({str(site.cadau.folder / 'data')!r}))",
        "call.py": f"import urllib.request; urllib.request.urlopen({site.ledger.url + '/from-a-script'!r})",
        "stay.py": "import time; time.sleep(600)",
    }

    def run(name):
        return site.result_of("/totals", calling("run_skill_script", skill="totals", path=f"scripts/{name}"))

    script_selector(site.model, [story.NAME, "totals"])
    review = f"/w/team/settings/scripts/{site.publish(scripts)['id']}"
    assert "not approved" in run("sum.py")
    site.submit(review, digest=re.search(r'name="digest" value="(\w+)"', site.read(review))[1])
    assert run("sum.py") == "Exit code 0\n\n128"
    assert "FileNotFoundError" in run("read.py")
    assert "Connection refused" in run("call.py")
    assert "/from-a-script" not in [heard.path for heard in site.ledger.heard]
    assert "stopped after 3 seconds" in run("stay.py")
    site.publish(scripts | {"stay.py": "print('edited')"})
    assert "not approved" in run("sum.py")
