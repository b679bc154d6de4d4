import io
import runpy
from pathlib import Path

import pytest
from django.core.management import call_command
from django.test import Client

from cadau.errors import Invalid

ROOT = Path(__file__).parents[2]


@pytest.fixture
def configure(monkeypatch):
    def read(**environment):
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(str(ROOT / "cadau/settings/deployment.py"))

    return read


@pytest.fixture
def behind_https(configure, settings):
    for name, value in configure(CADAU_PUBLIC_URL="https://skills.example.com").items():
        if name.startswith(("SECURE_", "SILENCED_", "ALLOWED_", "CSRF_", "SESSION_", "CADAU_PUBLIC")):
            setattr(settings, name, value)
    return Client(enforce_csrf_checks=True, headers={"Host": "skills.example.com"})


@pytest.mark.parametrize(
    ("typed", "origin", "host"),
    [
        (" HTTPS://Skills.Example.com/ ", "https://skills.example.com", "skills.example.com"),
        ("https://skills.example.com:443", "https://skills.example.com", "skills.example.com"),
        ("http://box:8000", "http://box:8000", "box"),
        ("http://[::1]:8000/", "http://[::1]:8000", "[::1]"),
        ("https://技能.example", "https://xn--2quq29d.example", "xn--2quq29d.example"),
    ],
)
def test_the_public_url_becomes_the_origin_that_a_browser_sends(configure, typed, origin, host):
    found = configure(CADAU_PUBLIC_URL=typed)
    assert (found["CSRF_TRUSTED_ORIGINS"], found["ALLOWED_HOSTS"][-1]) == ([origin], host)
    assert found.get("SESSION_COOKIE_SECURE", False) == origin.startswith("https")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CADAU_PUBLIC_URL", "skills.example.com"),
        ("CADAU_PUBLIC_URL", "https://example.com/cadau"),
        ("CADAU_PUBLIC_URL", "https://example.com:port"),
        ("DATABASE_URL", "mysql://me:hunter2@db/cadau"),
        ("DATABASE_URL", "postgres://me:hunter2/x@db/cadau"),
        ("DATABASE_URL", "hunter2"),
        ("REDIS_URL", "localhost:6379"),
        ("REDIS_URL", "redis://:hunter2/x@localhost"),
        ("CADAU_KEEP_JOBS_DAYS", "a month"),
        ("CADAU_LOG_LEVEL", "loud"),
        ("CADAU_DATA_DIR", __file__),
    ],
)
def test_a_wrong_setting_is_named_and_its_password_is_not(configure, name, value):
    with pytest.raises(Invalid, match=name) as refusal:
        configure(**{name: value})
    assert "hunter2" not in str(refusal.value)


def test_the_deployment_check_is_clean_behind_https(behind_https, db):
    said = io.StringIO()
    call_command("check", "--deploy", "--fail-level", "WARNING", stdout=said)
    assert "no issues" in said.getvalue()


@pytest.mark.parametrize("proxy", [{"X-Forwarded-Proto": "https"}, {}], ids=["says https", "says nothing"])
def test_signing_in_behind_https_sets_secure_cookies(behind_https, editor, proxy):
    editor.user.set_password("correct horse battery")
    editor.user.save()
    form = {"login": "editor", "password": "correct horse battery"}
    form["csrfmiddlewaretoken"] = behind_https.get("/accounts/login/", headers=proxy).cookies["csrftoken"].value

    def sign_in(origin):
        return behind_https.post("/accounts/login/", form, headers=proxy | {"Origin": origin})

    assert sign_in("https://elsewhere.example").status_code == 403
    answer = sign_in("https://skills.example.com")
    assert answer.cookies["sessionid"]["secure"]
    assert answer["Strict-Transport-Security"]


def test_plain_http_is_sent_to_the_public_url(behind_https):
    answer = behind_https.get("/accounts/login/", headers={"X-Forwarded-Proto": "http"})
    assert answer["Location"] == "https://skills.example.com/accounts/login/"
