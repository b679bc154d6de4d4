"""Cadau as docs/deploy.md sets it up: installed from a wheel, and behind nginx."""

import re
import socket
import ssl
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import httpx2
import pytest

from tests.live import PASSWORD, LiveCadau, free_port
from tests.model_server import Answer, ModelServer
from tests.services.servers import Server, program
from tests.services.team import Team, follow, start_reply

pytestmark = pytest.mark.services

ROOT = Path(__file__).parents[2]


class Nginx(Server):
    """With the documented configuration, changed only in its addresses and files."""

    def __init__(self):
        self.upstream = free_port()

    def prepare(self):
        certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
        files = "-out cadau.crt -keyout cadau.key"
        subprocess.run(["openssl", *f"{certificate} {files}".split()], cwd=self.folder, check=True, capture_output=True)
        site = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deploy.md").read_text(), re.DOTALL)[1]
        site = re.sub(r"/etc/ssl/(private/)?", "", site).replace(":8000", f":{self.upstream}")
        site = site.replace("listen 443", f"listen 127.0.0.1:{self.port}")
        spools = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        alone = "daemon off; master_process off; pid pid; events {}"
        (self.folder / "nginx.conf").write_text(f"{alone} http {{ access_log off; {spools} {site} }}")

    def command(self):
        return [program("nginx"), "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


def first_with(text, stream):
    return next(line for line in stream.iter_lines() if text in line)


def test_set_up_and_streams_work_through_nginx_with_https(tmp_path):
    with Nginx() as nginx, ModelServer(Answer("Early words ", hold=threading.Event())) as model:
        url = f"https://127.0.0.1:{nginx.port}"
        server = LiveCadau(tmp_path, port=nginx.upstream, CADAU_PUBLIC_URL=url, **model.environment)
        trust = ssl.create_default_context(cafile=nginx.folder / "cadau.crt")
        browser = httpx2.Client(base_url=url, verify=trust, headers={"Origin": url}, timeout=60, follow_redirects=True)
        try:
            link = re.search(rf"{url}/setup/\S+", server.start().log)[0]
            form = browser.get(link)
            assert "Secure" in form.headers["Set-Cookie"]
            assert "max-age" in form.headers["Strict-Transport-Security"]
            browser.headers["X-CSRFToken"] = browser.cookies["csrftoken"]
            account = {"username": "admin", "password1": PASSWORD, "password2": PASSWORD, "workspace_name": "Team"}
            home = browser.post(link, data=account)
            assert home.url.path.startswith("/w/team/")
            browser.headers["X-CSRFToken"] = browser.cookies["csrftoken"]

            # The model never finishes, so these words can only have come through unbuffered.
            with follow(browser, start_reply(browser, "team", "Zzz"), "Early") as stream:
                assert first_with("Early", stream)
            chat = {"model": "scripted", "stream": True, "messages": [{"role": "user", "content": "Zzz"}]}
            token = {"Authorization": f"Bearer {server.bootstrap().token}"}
            with browser.stream("POST", "/v1/chat/completions", json=chat, headers=token) as stream:
                assert first_with("Early", stream)

            assert browser.post("/api/v1/feeds", json={}, headers=token).json()["url"].startswith(url)
            assert "no issues" in server.run("check", "--deploy", "--fail-level", "WARNING")
        finally:
            server.kill()


def test_the_wheel_serves_from_a_folder_that_has_its_own_skills(tmp_path, monkeypatch):
    installed = tmp_path / "installed"
    subprocess.run(["uv", "build", "-q", "--wheel", "-o", tmp_path, ROOT], check=True)
    install = ["uv", "pip", "install", "-q", "--python", sys.executable, "--no-deps", "--target", installed]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True)
    (tmp_path / "skills").mkdir()
    (tmp_path / "skills/__init__.py").write_text("raise SystemExit('the wrong skills')")
    monkeypatch.chdir(tmp_path)
    server = LiveCadau(tmp_path, PYTHONPATH=str(installed))
    server.command = [installed / "bin/cadau"]
    try:
        team = Team(server.start(), server.bootstrap().token)
        assert str(installed) in server.run("shell", "-c", "import skills; print(skills.__file__)")
        assert "workspace-ops" in [skill["slug"] for skill in team.every("skills?source=builtin")]
        team.check_deposited_once([team.deposit("invoices")])
        page = httpx2.get(f"{server.url}/accounts/login/").text
        assets = re.findall(r'"(/static/[^"]+)"', page)
        assert {httpx2.get(server.url + asset).status_code for asset in assets} == {200}
        for catalogue in ROOT.glob("cadau/locale/**/*.mo"):
            assert (installed / catalogue.relative_to(ROOT)).exists()
    finally:
        server.kill()
