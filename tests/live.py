"""A real `cadau serve` in its own process, and Chromium to use it with."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx2
import pytest

MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
PASSWORD = "correct horse battery"
_claims = []


def free_port():
    """A port that stays free until its server starts, and while that server is down."""
    # Outgoing connections take higher ports. Holding the UDP port of the same number keeps other test runs off.
    for port in range(11_000, 32_000):
        with suppress(OSError), ExitStack() as trial:
            claim = trial.enter_context(socket.socket(type=socket.SOCK_DGRAM))
            claim.bind(("127.0.0.1", port))
            socket.create_server(("127.0.0.1", port)).close()
            _claims.append(trial.pop_all())
            return port


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s"
        time.sleep(0.1)
    return result


class LiveCadau:
    """An installation in `folder`, on SQLite unless `environment` says otherwise."""

    command = MANAGE

    def __init__(self, folder, port=None, **environment):
        self.folder, self.port = Path(folder), port or free_port()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.url = f"http://127.0.0.1:{self.port}"
        own = ("CADAU_", "DATABASE_URL", "REDIS_URL", "DJANGO_")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(own)}
        self.environment = inherited | {"CADAU_DATA_DIR": str(self.folder / "data")} | environment
        self.log_file = self.folder / f"server-{self.port}.log"
        self.process = None

    def start(self, *options):
        return self.launch("serve", "--port", str(self.port), *options).wait()

    def launch(self, *arguments):
        """Start `serve` or `worker` without waiting for it."""
        self.arguments, self._log_start = arguments, len(self.log)
        with self.log_file.open("ab") as log:
            command = [*self.command, *arguments]
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log, process_group=0)
        return self

    def wait(self):
        wait_for(self._ready, 120)
        return self

    def _ready(self):
        assert self.process.poll() is None, self.log
        if self.arguments[0] == "worker":
            return "ready" in self.log[self._log_start :]
        with suppress(httpx2.TransportError):
            return httpx2.get(f"{self.url}/healthz").status_code == 200

    def stop(self):
        """Ask it to stop, as systemd does, and return its exit code."""
        self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        if self.process is None or self.process.poll() is not None:
            return
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    @property
    def log(self):
        return self.log_file.read_text(errors="replace") if self.log_file.exists() else ""

    def run(self, *arguments):
        """Run a `cadau` command, and return what it printed."""
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def attempt(self, *arguments):
        command = [*self.command, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=900)

    def bootstrap(self, user="admin", workspace="team"):
        """Make a workspace admin, and return their API client. Its `token` is the secret."""
        return self.client(self.run("bootstrap", "--user", user, "--workspace", workspace).splitlines()[-1])

    def client(self, token):
        api = httpx2.Client(base_url=f"{self.url}/api/v1/", headers={"Authorization": f"Bearer {token}"}, timeout=60)
        api.token = token
        return api

    def sign_in(self, page, user="admin", operator=False):
        change = f"u = User.objects.get(username={user!r}); u.set_password({PASSWORD!r})"
        self.run("shell", "-c", f"{change}; u.is_staff = u.is_superuser = {operator}; u.save()")
        page.goto(f"{self.url}/accounts/login/")
        page.fill("[name=login]", user)
        page.fill("[name=password]", PASSWORD)
        page.press("[name=password]", "Enter")
        page.wait_for_url("**/w/**")


@pytest.fixture
def start_cadau(tmp_path):
    """Call it, with any environment variables, for a running server."""
    servers = []

    def start(**environment):
        servers.append(LiveCadau(tmp_path, **environment))
        return servers[-1].start()

    yield start
    for server in servers:
        server.kill()


@pytest.fixture(scope="module")
def chromium():
    # Module scope: Playwright's event loop must be gone before another module uses the ORM.
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        yield browser
        browser.close()


@pytest.fixture
def new_page(chromium):
    """Call it, with Playwright's context options, for a fresh visitor. A console error fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(chromium.new_context(**{"viewport": {"width": 1440, "height": 900}} | options))
        page = contexts[-1].new_page()
        # Playwright is quicker than a person, and would use a page before its scripts have run.
        page.add_init_script("addEventListener('load', () => (document.documentElement.dataset.loaded = ''))")
        page.add_locator_handler(page.locator("html:not([data-loaded])"), lambda: None)
        page.errors = errors
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()
    # htmx logs these two when the visitor leaves a page before an answer comes. A failure logs a third.
    assert not [error for error in errors if not error.startswith(("htmx:afterRequest", "htmx:sendAbort"))]


@pytest.fixture
def page(new_page):
    return new_page()
