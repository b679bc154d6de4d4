"""The WSGI entry and the middleware around every view."""

import errno
import io
import json
import re
import sqlite3

import pytest
from django.core.signals import request_finished, request_started
from django.db import OperationalError, close_old_connections, connection
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from cadau.wsgi import application
from skills.models.skill import Skill


@pytest.fixture
def send(editor):
    """Call the application as a server does. With no CONTENT_LENGTH, the body came in chunks."""

    def call(method, path, body=b"", **environ):
        started = []
        usual = {"CONTENT_TYPE": "application/json", "HTTP_AUTHORIZATION": f"Bearer {editor.api.token}"}
        request = {"REQUEST_METHOD": method, "PATH_INFO": path, "HTTP_HOST": "localhost", "SERVER_PORT": "80"}
        wsgi = {"wsgi.input": io.BytesIO(body), "wsgi.url_scheme": "http"}
        content = b"".join(application(usual | request | wsgi | environ, lambda *start: started.extend(start)))
        return int(started[0][:3]), dict(started[1]), content

    # As Django's test client does, or the test's transaction would be closed.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield call
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def upload():
    file = io.BytesIO(b"---\nname: chunked\ndescription: Use for uploads.\n---\n" + b"1. A step.\n" * 500)
    file.name = "SKILL.md"
    return encode_multipart(BOUNDARY, {"file": file})


def test_a_chunked_body_is_read(send):
    assert send("POST", "/api/v1/skills", b'{"name": "In chunks"}')[0] == 201
    assert send("POST", "/api/v1/skills/import", upload(), CONTENT_TYPE=MULTIPART_CONTENT)[0] == 200
    assert {skill.name for skill in Skill.objects.all()} == {"In chunks", "chunked"}


@pytest.mark.parametrize("declared", [True, False])
def test_an_upload_that_was_cut_off_stores_nothing(send, declared):
    length = {"CONTENT_LENGTH": str(len(upload()))} if declared else {}
    status, _, body = send("POST", "/api/v1/skills/import", upload()[:-900], CONTENT_TYPE=MULTIPART_CONTENT, **length)
    assert (status, json.loads(body)["detail"]) == (400, "The request was cut off before its end.")
    assert not Skill.objects.exists()


@pytest.mark.parametrize(("body", "length"), [(b" " * 2**22, ""), (b"", str(2**40))], ids=["chunked", "declared"])
def test_a_body_over_the_limit_is_refused(send, settings, body, length):
    settings.CADAU_MAX_REQUEST_BYTES = 2**20
    status, _, answer = send("POST", "/api/v1/skills", body, CONTENT_LENGTH=length)
    assert (status, json.loads(answer)["detail"]) == (413, "The request is larger than 1 MiB.")


def test_head_gives_gets_headers_and_no_body(send, skill):
    _, headers, body = send("GET", f"/api/v1/skills/{skill.pk}")
    status, head, nothing = send("HEAD", f"/api/v1/skills/{skill.pk}")
    assert (status, nothing, head["ETag"], head["Content-Length"]) == (200, b"", headers["ETag"], str(len(body)))


def failing_with(name):
    def fail(*query):
        if name == "ENOSPC":
            raise OSError(errno.ENOSPC, "No space left on device")
        cause = sqlite3.OperationalError()
        cause.sqlite_errorname = name
        raise OperationalError from cause

    return connection.execute_wrapper(fail)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("SQLITE_FULL", "disk is full"), ("ENOSPC", "disk is full"), ("SQLITE_BUSY", "too busy"), ("", "cannot be reach")],
)
def test_an_outage_is_a_503_that_names_its_cause(editor, fault, cause):
    api, browser, page = editor.api, editor.browser, editor.url("skills")
    with failing_with(fault):
        answers = [api.get("/api/v1/skills"), browser.get(page), browser.get(page, headers={"HX-Request": "true"})]
    assert [(answer.status_code, cause in answer.text) for answer in answers] == [(503, True)] * 3


def test_a_mistake_in_a_query_is_not_passed_off_as_an_outage(editor):
    api = editor.api
    api.raise_request_exception = False
    with failing_with("SQLITE_ERROR"):
        assert api.get("/api/v1/skills").status_code == 500


def test_probes_answer_at_any_host_and_readiness_follows_the_database(client, db):
    balancer = {"headers": {"Host": "192.0.2.7:8000"}}
    assert client.get("/readyz", **balancer).json()["database"] == "ok"
    assert client.get("/", **balancer).status_code == 400
    with failing_with(""):
        assert [client.get(path, **balancer).status_code for path in ("/healthz", "/readyz")] == [200, 503]


def test_a_request_keeps_a_well_formed_id_and_else_gets_one(client, db):
    def answered(given):
        return client.get("/nowhere", headers={"X-Request-Id": given})["X-Request-Id"]

    assert answered("from-the-proxy-1") == "from-the-proxy-1"
    assert re.fullmatch("[0-9a-f]{32}", answered("two words"))


def test_a_static_files_address_follows_its_content(editor):
    page = editor.browser.get(editor.url("skills")).text
    addresses = re.findall(r'"(/static/[^"]+)"', page)
    versions = [address.partition("?v=")[2] for address in addresses]
    assert len(set(versions)) == len(set(addresses)) > 2
    assert all(versions)
    assert {editor.browser.get(address).status_code for address in addresses} == {200}
