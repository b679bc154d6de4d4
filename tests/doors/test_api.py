"""The API beyond writing skills: state, copies, diffs and conditional reads."""

import pytest

from tests.conftest import review_everything

SKILLS = "/api/v1/skills"


def test_a_skill_is_paused_and_resumed_without_a_version(editor, skill):
    paused = editor.api.post(f"{SKILLS}/{skill.pk}/pause").json()
    assert (paused["paused"], paused["version"]) == (True, 1)
    assert editor.api.get(f"{SKILLS}?state=active").json()["results"] == []
    assert editor.api.post(f"{SKILLS}/{skill.pk}/resume").json()["paused"] is False


def test_an_archived_skill_is_restored_unless_its_name_is_taken(editor, skill):
    editor.api.delete(f"{SKILLS}/{skill.pk}")
    namesake = editor.write()
    assert editor.api.post(f"{SKILLS}/{skill.pk}/restore").status_code == 409
    assert editor.api.delete(f"{SKILLS}/{namesake.pk}", headers={"If-Match": '"7"'}).status_code == 412
    editor.api.delete(f"{SKILLS}/{namesake.pk}")
    assert editor.api.post(f"{SKILLS}/{skill.pk}/restore").json()["archived"] is False


def test_the_owner_is_a_member_or_nobody(editor, viewer, outsider, skill):
    members = {member["username"]: member["id"] for member in editor.api.get("/api/v1/members").json()["results"]}
    assert members.keys() == {"editor", "viewer"}
    for owner in (members["viewer"], None):
        assert editor.api.put(f"{SKILLS}/{skill.pk}/owner", {"owner_id": owner}).json()["owner_id"] == owner
    assert editor.api.put(f"{SKILLS}/{skill.pk}/owner", {"owner_id": outsider.user.pk}).status_code == 400


def test_a_copy_has_the_files_under_a_name_of_its_own(editor, pack):
    copy = editor.api.post(f"{SKILLS}/{pack.pk}/copy").json()
    assert (copy["name"], len(copy["files"])) == ("发票识别入账 (2)", 3)


@pytest.mark.parametrize("change", ["pause", "resume", "restore", "copy"])
def test_only_editors_of_the_workspace_change_state(editor, viewer, outsider, skill, change):
    callers = (viewer.api, editor.api_with("read"), outsider.api)
    assert [api.post(f"{SKILLS}/{skill.pk}/{change}").status_code for api in callers] == [403, 403, 404]


def test_a_diff_shows_the_changed_lines_of_any_two_versions(editor, skill):
    editor.api.patch(f"{SKILLS}/{skill.pk}", {"body_markdown": skill.body_markdown.replace("读取", "核对")})
    (change,) = editor.api.get(f"{SKILLS}/{skill.pk}/diff").json()["changes"]
    changed = [(line["kind"], line["text"]) for line in change["lines"] if line["kind"] in ("added", "removed")]
    assert changed == [("removed", "1. 读取发票号码。"), ("added", "1. 核对发票号码。")]
    assert editor.api.get(f"{SKILLS}/{skill.pk}/diff?to=1").json()["from_version"] is None
    assert editor.api.get(f"{SKILLS}/{skill.pk}/diff?from=9").status_code == 404


@pytest.mark.parametrize("path", ["", "/{id}", "/{id}/versions"])
def test_a_read_is_not_sent_again_until_it_changes(editor, skill, path):
    url = SKILLS + path.format(id=skill.pk)
    known = {"If-None-Match": editor.api.get(url)["ETag"]}
    unchanged = editor.api.get(url, headers=known)
    assert (unchanged.status_code, unchanged.content, unchanged["ETag"]) == (304, b"", known["If-None-Match"])
    editor.api.patch(f"{SKILLS}/{skill.pk}", {"name": "Renamed"})
    assert "Renamed" in editor.api.get(url, headers=known).text


def test_a_mistyped_field_is_refused_but_a_skill_that_was_read_can_be_sent_back(editor, skill):
    url, typo = f"{SKILLS}/{skill.pk}", {"name": "Other", "body": "1. Lost?"}
    for answer in (editor.api.post(SKILLS, typo), editor.api.patch(url, typo), editor.api.patch(url, {})):
        assert (answer.status_code, "body_markdown" in answer.json()["detail"]) == (400, True)
    assert editor.api.patch(url, editor.api.get(url).json() | {"name": "Other"}).json()["version"] == 2


def test_curls_default_content_type_and_an_unknown_source_are_told_what_to_send(editor):
    answer = editor.api.post(SKILLS, '{"name": "A"}', content_type="application/x-www-form-urlencoded")
    assert (answer.status_code, "Content-Type: application/json" in answer.json()["detail"]) == (415, True)
    assert "manual" in editor.api.get(SKILLS, {"source": "written"}).json()["detail"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_as_powershell_saves_it_is_read(editor, encoding):
    made = editor.api.post(SKILLS, '{"name": "发票"}'.encode(encoding), content_type="application/json")
    assert made.json()["name"] == "发票"


def test_a_token_can_ask_whose_it_is(viewer):
    me = viewer.api_with("read").get("/api/v1/me").json()
    assert (me["user"]["username"], me["workspace"], me["role"], me["scope"]) == ("viewer", "team", "viewer", "read")


def test_function_types_are_listed_for_the_filter(editor, skill):
    (listed,) = editor.api.get("/api/v1/function-types").json()["results"]
    assert editor.api.get(SKILLS, {"function_type": listed["name"]}).json()["results"][0]["id"] == skill.pk


def test_a_draft_is_checked_without_being_stored(editor, viewer, skill):
    draft = {"body_markdown": "## Steps\n1. Go.\n## Steps\n2. Stop."}
    findings = editor.api.post(f"{SKILLS}/check", draft | {"skill_id": skill.pk}).json()["findings"]
    assert editor.api.get(f"{SKILLS}/{skill.pk}").json()["version"] == 1
    assert findings
    assert findings == editor.api.patch(f"{SKILLS}/{skill.pk}", draft).json()["findings"]
    assert viewer.api.post(f"{SKILLS}/check", draft).status_code == 403


def test_a_proposal_shows_its_diff_and_its_effect_on_the_tests(editor, workspace, skill):
    editor.api.post(f"{SKILLS}/{skill.pk}/tests", {"message": "帮我识别发票", "should_recall": True})
    review_everything(workspace)
    held = editor.api.patch(f"{SKILLS}/{skill.pk}", {"description": "适用：报销。\n不适用：识别发票。"}).json()
    url = f"/api/v1/proposals/{held['proposal_id']}"
    preview = editor.api.get(f"{url}/preview").json()
    assert [test["message"] for test in preview["effect"]["losses"]] == ["帮我识别发票"]
    assert "适用：报销。" in [line["text"] for line in preview["changes"][0]["lines"]]
    assert editor.api.get(f"{url}/preview?decision=merge").status_code == 409
    editor.api.post(f"{url}/reject", {})
    assert editor.api.get(f"{url}/preview").json() == preview | {"effect": None}


@pytest.mark.parametrize("path", ["/api/v1/skills", "/api/v1/nothing", "/mcp", "/v1/models", "/feeds/x"])
def test_every_answer_has_a_request_id_which_is_the_callers_if_they_sent_one(viewer, path):
    assert viewer.api.get(path)["X-Request-Id"] != viewer.api.get(path)["X-Request-Id"]
    assert viewer.api.get(path, headers={"X-Request-Id": "trace-0042"})["X-Request-Id"] == "trace-0042"
