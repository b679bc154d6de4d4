import io
import logging

import pytest
from django.db import connection

from cadau.jobs.actions import enqueue
from cadau.logs import Formatter

# In two halves, because a traceback quotes lines of code.
PRIVATE = "the merger " + "is on Friday"


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.DEBUG, "cadau")
    handler = logging.StreamHandler(io.StringIO())
    handler.setFormatter(Formatter())
    logging.root.addHandler(handler)
    yield handler.stream.getvalue
    logging.root.removeHandler(handler)


def crashing():
    def crash(*query):
        try:
            raise KeyError(PRIVATE)
        except KeyError as error:
            raise ValueError(PRIVATE) from error

    return connection.execute_wrapper(crash)


def test_a_request_is_logged_with_its_id_and_without_its_query(editor, skill, log):
    answer = editor.browser.get(editor.url("skill", skill.pk), {"q": PRIVATE})
    assert f"[{answer['X-Request-Id']}] cadau.requests: GET /w/team/skills/{skill.pk} 200" in log()
    assert "merger" not in log()


@pytest.mark.parametrize("path", ["/feeds/{}/.well-known/skills/index.json", "/join/{}", "/setup/{}", "/{}/mistyped"])
def test_a_credential_in_a_path_stays_out_even_of_a_crash(client, db, log, path):
    client.raise_request_exception = False
    key = "cadau_" + "5e" * 20
    client.get(path.format(key))
    client.post(path.format(key))
    with crashing():
        client.get(path.format(key))
    assert log().count("cadau.requests") == 3
    assert "5e5e" not in log()


def test_a_traceback_says_where_and_what_kind_but_quotes_no_value(editor, log):
    api = editor.api
    api.raise_request_exception = False
    with crashing():
        answer = api.get("/api/v1/skills")
    assert f"ERROR [{answer['X-Request-Id']}] django.request" in log()
    assert all(part in log() for part in ("in actor_for_token", "\nKeyError\n", "\nValueError\n"))
    assert "merger" not in log()


def test_a_jobs_crash_quotes_no_value(editor, log, run_jobs):
    job = enqueue("tests.jobs.tasks.write_skill", actor=editor.actor, name=PRIVATE, then="crash")
    run_jobs()
    assert f"Job {job.pk} failed." in log()
    assert "merger" not in log()


def test_a_librarys_record_shows_only_where_it_came_from(log):
    logging.getLogger("mcp.server").warning(f"Could not read {PRIVATE}")
    assert "WARNING [-] mcp.server: Logged by test_logs." in log()
    assert "merger" not in log()


def test_details_can_be_turned_on_for_debugging():
    record = logging.makeLogRecord({"name": "mcp", "msg": "Oh", "exc_info": (KeyError, KeyError(PRIVATE), None)})
    assert Formatter(details=True).format(record).endswith(f"mcp: Oh\nKeyError: '{PRIVATE}'")
