import csv
import io
import json
import re
from datetime import UTC, datetime

import pytest
from django.db import connection

from audit.events import Action
from audit.models import AppendOnly, Event
from cadau.workspaces.actions.members import change_role
from conversations.actions.permissions import store_secret
from skills.access import audit
from skills.actions.skills import update_skill
from skills.actions.state import archive_skill
from tests.insights.test_review import hold


def actions(person, query=""):
    return [event["action"] for event in person.api.get(f"/api/v1/audit?{query}").json()["results"]]


def add_events(workspace, moments):
    fields = {"actor": "ci", "door": "api", "action": "secret.used", "target_type": "secret", "target": "KEY"}
    return Event.objects.bulk_create(Event(workspace_id=workspace.pk, created_at=at, **fields) for at in moments)


def downloaded(person, kind, query=""):
    return b"".join(person.browser.get(f"{person.url(f'audit_{kind}')}?{query}").streaming_content)


def test_a_skills_events_include_its_reviews(admin, editor, skill):
    editor.write("另一个")
    hold(admin, skill, body="1. 改。")
    assert actions(admin, f"skill={skill.pk}") == ["review.opened", "skill.created"]
    assert actions(admin, f"skill={skill.pk}&actor=editor") == ["skill.created"]
    assert actions(admin, "action=skill.created") == ["skill.created"] * 2


def test_it_covers_members_tokens_secrets_reviews_and_settings(workspace, admin, editor, skill):
    editor.api.post(f"/api/v1/proposals/{hold(admin, skill, body='1. 改。').pk}/reject")
    store_secret(actor=admin.actor, name="ERP_TOKEN", value="s3cr3t-erp-2030", hosts=["erp.example.com"])
    admin.browser.post(admin.url("settings"), {"name": "Renamed", "recall_mode": "ranked"})
    change_role(actor=admin.actor, member=workspace.memberships.get(user=editor.user), role="viewer")
    wanted = {"token.created", "review.rejected", "secret.stored", "settings.changed", "member.role_changed"}
    assert set(actions(admin)) >= wanted
    assert b"s3cr3t" not in downloaded(admin, "jsonl")


def test_both_days_of_a_range_are_included(admin, workspace):
    moments = [(1, 23, 59), (2, 0, 0), (3, 23, 59), (4, 0, 0)]
    add_events(workspace, [datetime(2020, 5, *moment, tzinfo=UTC) for moment in moments])
    assert len(actions(admin, "since=2020-05-02&until=2020-05-03")) == 2
    assert len(actions(admin, "actor=ci&since=0001-01-01&until=9999-12-31")) == 4


@pytest.mark.parametrize("query", ["since=today", "skill=x", f"skill={10**30}", "action=junk", "before=999999"])
def test_a_bad_filter_is_named(admin, query):
    answer = admin.api.get(f"/api/v1/audit?{query}")
    assert (answer.status_code, answer.json()["field"]) == (400, query.partition("=")[0])


def test_pages_and_exports_skip_and_repeat_nothing_when_times_are_equal(admin, workspace, monkeypatch):
    monkeypatch.setattr(audit, "_BATCH", 3)
    wanted = [event.pk for event in add_events(workspace, [datetime(2020, 5, 1, tzinfo=UTC)] * 8)][::-1]
    paged, address = [], "/api/v1/audit?actor=ci&page_size=3"
    while address:
        page = admin.api.get(address).json()
        paged, address = paged + [event["id"] for event in page["results"]], page["next"]
    assert paged == wanted
    assert [json.loads(line)["id"] for line in downloaded(admin, "jsonl", "actor=ci").splitlines()] == wanted


@pytest.mark.parametrize("name", ["=1+1", "+cmd", "-2", "@SUM(A1)", "＝1"])
def test_a_name_is_never_a_formula_in_the_csv(admin, name):
    admin.write(f'{name},"发票"')
    (row,) = csv.DictReader(io.StringIO(downloaded(admin, "csv").decode("utf-8-sig")))
    assert row["target"] == f'\'{name},"发票"'


def test_an_event_links_to_its_diff(admin, skill):
    update_skill(actor=admin.actor, skill=skill, changes={"body": "1. 改。"})
    assert f'href="{admin.url("skill_diff", skill.pk)}?to=2"' in admin.browser.get(admin.url("audit")).text


def test_the_page_finds_an_archived_skill_and_keeps_a_former_member_in_its_filter(admin, editor, skill):
    archive_skill(actor=editor.actor, skill=skill)
    editor.user.delete()
    assert f'value="{skill.pk}"' in admin.browser.get(admin.url("audit_skills"), {"q": "发票"}).text
    page = admin.browser.get(admin.url("audit"), {"actor": "editor", "skill": skill.pk})
    assert [line["label"] for line in page.context["lines"]] == ["Skill archived", "Skill created"]
    assert '<option value="editor" selected>' in page.text


def test_every_kind_of_event_is_shown(admin):
    for action in Action.values:
        Event.objects.create(workspace_id=admin.workspace.pk, action=action, detail={"name": {"a": [1, None, True]}})
    assert admin.browser.get(admin.url("audit"), {"page_size": 200}).text.count("name a 1, –, yes") == len(Action)


def test_only_this_workspaces_admins_read_it(editor, outsider, skill):
    assert editor.api.get("/api/v1/audit").status_code == 403
    assert {editor.browser.get(editor.url(name)).status_code for name in ("audit", "audit_csv")} == {403}
    assert actions(outsider, f"skill={skill.pk}") == []


def test_an_event_cannot_be_changed(admin, skill):
    event = Event.objects.get()
    for change in (event.save, event.delete, Event.objects.all().delete, lambda: Event.objects.update(actor="x")):
        with pytest.raises(AppendOnly):
            change()
    assert {method("/api/v1/audit").status_code for method in (admin.api.post, admin.api.delete)} == {405}


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by the size of the table")
@pytest.mark.parametrize(
    ("filters", "columns"),
    [
        ("", ""),
        ("since", "created_at"),
        ("actor", "actor"),
        ("action", "action"),
        ("actor action", "actor action"),
        ("skill actor action", "skill_id"),
    ],
)
def test_each_filter_reads_the_narrowest_index_in_order(admin, filters, columns):
    values = {"actor": "a", "skill": 1, "action": "job.retried", "since": "2020-01-01"}
    plan = audit.find_events(admin.actor, {name: values[name] for name in filters.split()}).explain()
    assert re.findall(r"(\w+)[=>]\?", plan) == ["workspace_id", *columns.split()]
    assert "TEMP B-TREE" not in plan
