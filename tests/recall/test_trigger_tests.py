import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from cadau.errors import Invalid
from conversations.models.conversation import Conversation
from skills.actions.state import set_paused
from skills.actions.trigger_tests import add_tests
from skills.actions.usage import flush_uses
from skills.models.rating import Rating
from skills.models.usage import Use
from tests.packs import made_up

FILE = [{"query": "识别发票", "should_trigger": True}, {"query": "开具发票", "should_trigger": False}]


def stored(skill):
    return list(skill.trigger_tests.order_by("pk").values_list("message", "should_recall"))


def upload(person, skill, data):
    file = SimpleUploadedFile("tests.json", data)
    return person.api.post(f"/api/v1/skills/{skill.pk}/tests/import", {"file": file}, format="multipart")


def test_a_test_is_added_run_reversed_and_removed(editor, skill):
    url = f"/api/v1/skills/{skill.pk}/tests"
    test = editor.api.post(url, {"message": "小票报销", "should_recall": True}).json()
    assert (test["passed"], test["recalled_ids"]) == (False, [])
    assert "trigger notes" in test["advice"]
    again = editor.api.post(url, {"message": " 小票报销\r\n", "should_recall": False}).json()
    assert (again["id"], again["passed"], again["advice"]) == (test["id"], True, "")
    set_paused(actor=editor.actor, skill=skill, paused=True)
    assert [row["passed"] for row in editor.api.get(url).json()["results"]] == [None]
    assert editor.api.delete(f"{url}/{test['id']}").status_code == 204
    assert stored(skill) == []


def test_only_the_workspaces_editors_change_tests(editor, viewer, outsider, skill):
    (test,) = add_tests(actor=editor.actor, skill=skill, tests=[("识别发票", True)])
    url, body = f"/api/v1/skills/{skill.pk}/tests", {"message": "你好", "should_recall": True}
    for api, status in ((viewer.api, 403), (editor.api_with("read"), 403), (outsider.api, 404)):
        assert (api.post(url, body).status_code, api.delete(f"{url}/{test.pk}").status_code) == (status, status)
    assert viewer.browser.post(viewer.url("skill_tests", skill.pk), body).status_code == 403
    assert outsider.api.get("/api/v1/tests").json()["results"] == []
    assert stored(skill) == [("识别发票", True)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_skill_creators_file_goes_in_and_comes_out_the_same(editor, skill, encoding):
    data = json.dumps(FILE, ensure_ascii=False).encode(encoding)
    assert [upload(editor, skill, data).json() for _ in range(2)] == [{"added": 2}, {"added": 0}]
    assert editor.api.get(f"/api/v1/skills/{skill.pk}/tests/export").json() == FILE
    assert json.loads(editor.browser.get(editor.url("export_tests", skill.pk)).getvalue()) == FILE


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("[{", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("{}", "a list"),
        (json.dumps([*FILE, {"query": "x", "should_trigger": "false"}]), "Entry 3"),
        (json.dumps([*FILE, FILE[0] | {"should_trigger": False}]), "the opposite"),
        (json.dumps([*FILE, {"query": "a\0", "should_trigger": True}]), "NUL"),
        (json.dumps([{"query": str(n), "should_trigger": True} for n in range(501)]), "at most 500"),
    ],
    ids=range(7),
)
def test_a_bad_file_names_its_fault_and_adds_nothing(editor, skill, data, cause):
    assert cause in upload(editor, skill, data.encode()).json()["detail"]
    file = SimpleUploadedFile("tests.json", data.encode())
    assert cause in editor.browser.post(editor.url("import_tests", skill.pk), {"file": file}, follow=True).text
    assert stored(skill) == []


def test_a_secret_in_a_test_is_masked(editor, skill):
    add_tests(actor=editor.actor, skill=skill, tests=[(f"识别发票 {made_up.API_KEY}", True)])
    assert made_up.API_KEY not in stored(skill)[0][0]


def test_a_change_shows_what_it_gains_loses_and_takes_and_stores_nothing(editor, skill):
    other = editor.write("差旅", "适用：用户要预订航班。", "1. 下单。")
    add_tests(actor=editor.actor, skill=skill, tests=[("小票报销", True), ("收据汇总", True)])
    add_tests(actor=editor.actor, skill=other, tests=[("预订去上海的国际航班", True)])
    change = {"skill_id": skill.pk, "description": "适用：“小票报销”“预订去上海的国际航班”。"}
    effect = editor.api.post("/api/v1/tests/effect", change).json()
    assert [[trial["message"] for trial in effect[kind]] for kind in ("gains", "losses", "takes")] == [
        ["小票报销"],
        ["收据汇总"],
        ["预订去上海的国际航班"],
    ]
    assert [test["passed"] for test in editor.api.get("/api/v1/tests").json()["results"]] == [False, True, True]


def test_the_command_fails_when_a_test_fails_or_there_is_none(editor, skill, capsys, monkeypatch):
    monkeypatch.setattr("cadau.management.base.prepare", lambda: None)
    with pytest.raises(Invalid, match="no trigger tests"):
        call_command("test")
    add_tests(actor=editor.actor, skill=skill, tests=[("识别发票", True), ("开具发票", True)])
    with pytest.raises(SystemExit, match="1"):
        call_command("test", skill.slug)
    printed = capsys.readouterr().out
    assert "“开具发票” under Not for vetoes it" in printed
    assert printed.endswith("1 passed, 1 failed\n")


def test_trying_a_message_explains_it_as_text_and_counts_no_use(viewer, skill):
    page = viewer.browser.post(viewer.url("try_message"), {"message": "<b>识别发票</b>"}).text
    assert "<mark>识别发票</mark>" in page
    assert "<b>" not in page
    assert "Wrong skill" not in page
    flush_uses()
    assert not Use.objects.filter(user=viewer.user, door="page").exists()


def play(person, *messages):
    conversation = person.api.post("/api/v1/conversations", {"messages": []}).json()["id"]
    for message in messages:
        person.api.post(f"/api/v1/conversations/{conversation}/messages", {"content": message})
    return Conversation.objects.get(pk=conversation).rounds.last()


def test_a_correction_in_messages_shares_that_one_message(editor, admin, skill):
    round = play(editor, "我的工资是三万", "识别发票")
    assert admin.browser.get(admin.url("round_why", round.pk)).status_code == 404
    assert admin.browser.post(admin.url("keep_round", round.pk), {"should": skill.pk}).status_code == 404
    assert "#id_description" in editor.browser.post(editor.url("keep_round", round.pk), {"should_not": skill.pk}).text
    assert stored(skill) == [("识别发票", False)]


def test_did_it_wrong_points_at_the_body_and_shares_nothing(editor, skill):
    round = play(editor, "识别发票")
    assert "#id_body_markdown" in editor.browser.post(editor.url("did_it_wrong", round.pk), {"skill": skill.pk}).text
    assert list(Rating.objects.values_list("skill", "version", "helpful")) == [(skill.pk, 1, False)]
    assert "Reported 1 time" in editor.browser.get(editor.url("skill_tests", skill.pk)).text
    assert stored(skill) == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"message": " "}, "needs a message"),
        ({"message": "a\0"}, "NUL"),
        ({"message": "字" * 10_001}, "over the limit"),
        ({"should": "9" * 30}, "should"),
        ({"should": "x"}, "should"),
    ],
    ids=range(5),
)
def test_a_bad_correction_names_its_cause(editor, skill, change, cause):
    data = {"message": "识别发票", "should": skill.pk} | change
    response = editor.browser.post(editor.url("keep_tried"), data, headers={"HX-Request": "true"})
    assert 400 <= response.status_code < 500
    assert cause in response.text
    assert stored(skill) == []


def test_suggestions_put_the_start_of_a_name_first_and_leave_out_paused_skills(editor, skill):
    for name in ("Refund an order", "Weekly report"):
        editor.write(name, "Use when: asked.")
    set_paused(actor=editor.actor, skill=editor.write("Renew a lease", "Use when: asked."), paused=True)
    options = editor.browser.get(editor.url("suggest_skills"), {"q": "re"}).text
    assert re.findall('data-slug="(.*?)"', options) == ["refund-an-order", "weekly-report"]
