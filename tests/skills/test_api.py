import pytest
from django.db import DatabaseError
from rest_framework.test import APIClient

from audit.models import Event
from skills.models.skill import Skill, SkillVersion
from tests.conftest import review_everything

SKILLS = "/api/v1/skills"


def test_a_new_skill_is_version_one_with_a_transliterated_slug(editor):
    made = editor.api.post(SKILLS, {"name": "发票入账", "description": "适用：发票。", "body_markdown": " 1. 读。\n"})
    assert (made.status_code, made["ETag"]) == (201, '"1"')
    skill = made.json()
    assert (skill["slug"], skill["source"], skill["body_markdown"]) == ("fa-piao-ru-zhang", "manual", " 1. 读。\n")
    assert editor.api.get(f"{SKILLS}/{skill['id']}").json() == skill


def test_a_name_is_taken_until_its_skill_is_archived(editor, skill):
    assert editor.api.post(SKILLS, {"name": skill.name}).status_code == 409
    assert editor.api.delete(f"{SKILLS}/{skill.pk}").status_code == 204
    assert editor.api.post(SKILLS, {"name": skill.name}).json()["slug"] == skill.slug


def test_an_edit_records_who_and_why(editor, skill):
    editor.api.patch(f"{SKILLS}/{skill.pk}", {"body_markdown": "1. 核对税号。", "reason": "税号"})
    newest, first = editor.api.get(f"{SKILLS}/{skill.pk}/versions").json()["results"]
    assert (newest["version"], newest["author"], newest["reason"], first["version"]) == (2, "editor", "税号", 1)
    assert Event.objects.filter(action="skill.updated", actor="editor", door="api", detail__version=2).exists()


def test_unchanged_content_makes_no_version(editor, skill):
    assert editor.api.patch(f"{SKILLS}/{skill.pk}", {"name": skill.name}).json()["version"] == 1


@pytest.mark.parametrize(("etag", "status"), [('"1"', 200), ('W/"1"', 200), ("*", 200), ('"2"', 412), ("junk", 412)])
def test_if_match_guards_an_edit(editor, skill, etag, status):
    assert editor.api.patch(f"{SKILLS}/{skill.pk}", {"name": "B"}, headers={"If-Match": etag}).status_code == status


def test_rollback_is_a_new_version_with_the_old_content(editor, skill):
    path = f"{SKILLS}/{skill.pk}"
    before = editor.api.get(path).json()
    editor.api.patch(path, {"name": "B", "description": "C", "body_markdown": "D", "permissions": {"tools": ["x"]}})
    back = editor.api.post(f"{path}/rollback", {"version": 1}).json()
    content = ("name", "description", "body_markdown", "permissions", "findings")
    assert [back[key] for key in content] == [before[key] for key in content]
    assert (back["version"], editor.api.get(f"{path}/versions/3").json()["restores"]) == (3, 1)
    assert editor.api.post(f"{path}/rollback", {"version": 9}).json()["detail"] == "This skill has no version 9."


def test_a_change_whose_audit_event_fails_is_not_made(editor, skill, monkeypatch):
    def fail(*arguments, **detail):
        raise DatabaseError

    monkeypatch.setattr("skills.actions.skills.record", fail)
    with pytest.raises(DatabaseError):
        editor.api.patch(f"{SKILLS}/{skill.pk}", {"name": "B"})
    assert (Skill.objects.get().version, SkillVersion.objects.count()) == (1, 1)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"name": " "}', 400, "name"),
        (b'{"name": "a\\u0000b"}', 400, "Null"),
        (b'{"name": "a\\ud800"}', 400, "Surrogate"),
        (b'{"name": "a\\nb"}', 400, "one line"),
        (b'{"name": ', 400, "JSON"),
        (b"[]", 400, "dictionary"),
        pytest.param(b"[" * 100_000, 400, "nested", id="deep"),
        pytest.param(b'{"name": "a", "body_markdown": "' + b"x" * 2**21 + b'"}', 413, "limit of 1 MiB", id="huge"),
        (b'{"name": "a", "body_markdown": "1.\\n2. ghp_' + b"aB3dE6gH9" * 4 + b'"}', 400, "line 2"),
    ],
)
def test_bad_input_names_its_cause(editor, body, status, cause):
    answer = editor.api.post(SKILLS, body, content_type="application/json")
    assert (answer.status_code, answer["Content-Type"]) == (status, "application/problem+json")
    assert cause in answer.json()["detail"]
    assert not Skill.objects.exists()


@pytest.mark.parametrize("query", ["page=0", "page_size=201", "page=x", "q=%00", "state=gone"])
def test_a_bad_query_is_refused(editor, query):
    assert editor.api.get(f"{SKILLS}?{query}").status_code == 400


def test_lists_page_and_leave_out_bodies(editor):
    for name in "ABC":
        editor.write(name)
    first = editor.api.get(f"{SKILLS}?page_size=2").json()
    second = editor.api.get(first["next"]).json()
    assert [skill["name"] for skill in first["results"] + second["results"]] == ["C", "B", "A"]
    assert second["next"] is None
    assert "body_markdown" not in first["results"][0]


def test_only_editors_with_a_write_token_change_skills(editor, viewer, outsider, skill):
    clients = [APIClient(), editor.api_with("feed"), outsider.api, viewer.api, editor.api_with("read")]
    statuses = [client.patch(f"{SKILLS}/{skill.pk}", {"name": "B"}, format="json").status_code for client in clients]
    assert statuses == [401, 401, 404, 403, 403]


def test_a_workspace_that_reviews_every_change_holds_an_edit(editor, skill, workspace):
    review_everything(workspace)
    answer = editor.api.patch(f"{SKILLS}/{skill.pk}", {"name": "B"})
    assert (answer.status_code, answer.json()["proposal_id"]) == (202, skill.proposals.get(name="B").pk)
    assert Skill.objects.get().version == 1
