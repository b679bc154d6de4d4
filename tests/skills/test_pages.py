import pytest
from bs4 import BeautifulSoup

from audit.models import Event
from cadau.workspaces.access import Actor
from skills.actions.builtin import install_builtins
from skills.actions.skills import update_skill
from skills.models.skill import Skill
from skills.pack.export import PackFile
from tests.conftest import review_everything


def listed(person, query=""):
    page = person.browser.get(f"{person.url('skills')}?{query}", headers={"HX-Request": "true"})
    assert "<html" not in page.text
    return [link.text for link in BeautifulSoup(page.text, "html.parser").select("a.title")]


def do(person, skill, what):
    return person.browser.post(person.url("skill_state", skill.pk), {"do": what})


def test_the_list_searches_and_filters(editor, skill):
    editor.write("Deploy the shop", "Applicable: deploy the shop.", "1. Go.")
    assert listed(editor) == ["Deploy the shop", skill.name]
    assert listed(editor, "q=发票") == [skill.name]
    assert listed(editor, "function_type=Release") == ["Deploy the shop"]
    assert listed(editor, "source=builtin") == []


@pytest.mark.parametrize(
    "body",
    ["<script>alert(1)</script>", "<img src=x onerror=alert(1)>", "[a](javascript:alert(1))", "![a](https://x.test/a)"],
)
def test_a_handbook_runs_and_loads_nothing(editor, body):
    page = editor.browser.get(editor.url("skill", editor.write("<b>A</b>", body=body).pk))
    assert not BeautifulSoup(page.text, "html.parser").select("#handbook :is(script, img, [href^=javascript]), h1 b")


def test_pausing_and_archiving_are_audited_and_make_no_version(editor, skill):
    do(editor, skill, "pause")
    assert listed(editor, "state=paused") == listed(editor) == [skill.name]
    do(editor, skill, "archive")
    assert (listed(editor), listed(editor, "state=archived")) == ([], [skill.name])
    do(editor, skill, "restore")
    assert (listed(editor), skill.history.count()) == ([skill.name], 1)
    assert [event.action for event in Event.objects.all()[:3]] == ["skill.restored", "skill.archived", "skill.paused"]


def test_a_skill_whose_name_was_reused_is_not_restored(editor, skill):
    do(editor, skill, "archive")
    editor.write(skill.name)
    assert "already exists" in do(editor, skill, "restore").text


def test_the_owner_must_be_a_member(editor, viewer, outsider, skill):
    url = editor.url("skill_owner", skill.pk)
    assert editor.browser.post(url, {"owner": outsider.user.pk}).status_code == 400
    editor.browser.post(url, {"owner": viewer.user.pk})
    assert Skill.objects.get().owner == viewer.user


def test_built_in_skills_are_clean_and_can_be_paused_or_copied_but_not_changed(editor, workspace):
    for _ in range(2):
        install_builtins(actor=Actor.system(workspace))
    assert list(Skill.objects.values_list("version", "findings")) == [(1, []), (1, [])]
    builtin = Skill.objects.get(slug="workspace-ops")
    assert editor.browser.get(editor.url("edit_skill", builtin.pk)).status_code == 403
    assert [do(editor, builtin, what).status_code for what in ("archive", "pause", "copy")] == [403, 302, 302]
    copy = Skill.objects.get(source="manual")
    assert (copy.name, copy.body_markdown) == (f"{builtin.name} (2)", builtin.body_markdown)


def test_any_two_versions_diff_by_the_word(editor, skill):
    for number in ("金额", "税额"):
        update_skill(actor=editor.actor, skill=skill, changes={"body": skill.body_markdown.replace("号码", number)})
    page = editor.browser.get(editor.url("skill_diff", skill.pk), {"from": 1, "to": 3})
    assert "读取发票<del>号码</del>" in page.text
    assert "读取发票<ins>税额</ins>" in page.text


def test_rollback_previews_and_restores_files(editor):
    skill = editor.write(files={"scripts/a.sh": PackFile(b"echo one\n", True), "assets/a.bin": PackFile(b"\0\1")})
    update_skill(actor=editor.actor, skill=skill, files={"scripts/a.sh": PackFile(b"echo two\n"), "assets/a.bin": None})
    url = editor.url("roll_back", skill.pk, 1)
    preview = editor.browser.get(url).text
    assert "echo <ins>one</ins>" in preview
    assert "assets/a.bin" in preview

    assert "now at version 2" in editor.browser.post(url, {"seen": 1}).text
    editor.browser.post(url, {"seen": 2, "reason": "two was wrong"})
    assert Skill.objects.values_list("version", "files").get() == (3, skill.files)
    assert "two was wrong" in editor.browser.get(editor.url("skill_history", skill.pk)).text


def test_a_skills_page_tells_editors_of_a_change_that_waits(editor, viewer, workspace, skill):
    review_everything(workspace)
    notice = "A change by editor waits for a review."
    assert notice not in editor.browser.get(editor.url("skill", skill.pk)).text
    editor.api.patch(f"/api/v1/skills/{skill.pk}", {"body_markdown": "1. Go."})
    assert notice in editor.browser.get(editor.url("skill", skill.pk)).text
    assert notice not in viewer.browser.get(viewer.url("skill", skill.pk)).text
