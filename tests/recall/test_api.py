import pytest

from cadau.workspaces.access import Actor
from skills.actions.builtin import install_builtins
from skills.actions.state import archive_skill, set_paused
from skills.actions.usage import flush_uses
from skills.models.usage import Use
from tests.recall.helpers import ask, names


def test_a_trigger_phrase_recalls_its_skill_with_the_catalog_and_then_the_body(viewer, editor, skill):
    editor.write("订会议室", "适用：“订会议室”。", "1. 打开日历。")
    answer = ask(viewer, "帮我识别发票")
    assert [found["id"] for found in answer["skills"]] == [skill.pk]
    assert answer["material"].index("订会议室") < answer["material"].index("读取发票号码")
    assert "打开日历" not in answer["material"]
    assert "explanation" not in answer


def test_a_vetoed_skill_is_not_injected_even_in_the_catalog(viewer, skill):
    answer = ask(viewer, "不是识别发票，是要开具发票", explain=True)
    assert answer["skills"] == []
    assert skill.name not in answer["material"]
    (candidate,) = answer["explanation"]["candidates"]
    assert (candidate["reason"], candidate["phrase"]) == ("vetoed", "开具发票")


def test_the_explanation_gives_the_messages_own_words(viewer, skill):
    explanation = ask(viewer, "請把這張收據入賬", explain=True)["explanation"]
    assert "收據入賬" in "".join(explanation["candidates"][0]["matched"]["applicable"])
    assert explanation["selector"] == {"verdict": "not_asked", "failure": ""}


def test_every_change_shows_in_the_very_next_recall(editor, skill):
    assert names(editor, "识别发票") == [skill.name]
    editor.api.patch(
        f"/api/v1/skills/{skill.pk}", {"name": "差旅", "description": "适用：“预订机票”。", "body_markdown": ""}
    )
    assert (names(editor, "识别发票"), names(editor, "预订机票")) == ([], ["差旅"])
    set_paused(actor=editor.actor, skill=skill, paused=True)
    assert ask(editor, f"/{skill.slug} 预订机票") == {"skills": [], "material": ""}
    set_paused(actor=editor.actor, skill=skill, paused=False)
    assert names(editor, "预订机票") == ["差旅"]
    archive_skill(actor=editor.actor, skill=skill)
    assert names(editor, "预订机票") == []


def test_recall_stays_in_its_workspace(outsider, skill):
    assert ask(outsider, f"/{skill.slug} 识别发票", previous=[skill.pk]) == {"skills": [], "material": ""}


def test_a_follow_up_keeps_the_last_rounds_skill(viewer, skill):
    assert names(viewer, "继续", previous=[skill.pk]) == [skill.name]
    assert names(viewer, "继续") == []


def test_the_workspaces_mode_is_used(viewer, workspace, skill):
    assert names(viewer, "发票") == [skill.name]
    workspace.recall_mode = "phrase"
    workspace.save(update_fields=["recall_mode"])
    assert names(viewer, "发票") == []


@pytest.mark.parametrize("body", [{}, {"message": " "}, {"message": "a\0b"}, {"message": "x", "previous": ["one"]}])
def test_bad_input_names_its_field(viewer, body):
    response = viewer.api.post("/api/v1/recall", body)
    assert response.status_code == 400
    assert ("previous" if "previous" in body else "message") in response.json()["detail"]


def test_a_recall_writes_nothing_and_is_counted_later(viewer, skill, django_assert_num_queries):
    names(viewer, "识别发票")
    with django_assert_num_queries(2):
        names(viewer, "识别发票")
    flush_uses()
    use = Use.objects.get()
    assert (use.skill, use.version, use.door, use.user, use.token_name, use.count) == (
        skill,
        1,
        "api",
        viewer.user,
        "tests",
        2,
    )
    skill.refresh_from_db()
    assert skill.last_recalled_at == use.at


def test_built_in_skills_answer_only_messages_about_cadau(viewer, workspace):
    install_builtins(actor=Actor.system(workspace))
    assert names(viewer, "How do I write a good skill?") == ["write-a-skill"]
    assert names(viewer, "how do I invite someone to this workspace") == ["workspace-ops"]
    for message in ("how do I write a good poem", "怎么写好一个简历", "improve these notes"):
        assert names(viewer, message) == []


def test_a_read_only_token_may_recall(viewer, skill):
    assert viewer.api_with("read").post("/api/v1/recall", {"message": "识别发票"}).json()["skills"]
