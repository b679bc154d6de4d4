import pytest

from skills.actions.skills import update_skill
from skills.models.content import document_of
from skills.models.skill import Skill
from skills.pages.skill_form import SkillForm


def submit(person, skill, **changes):
    """The editor as it was opened on `skill`, sent as a browser sends it."""
    fields = SkillForm.values_of(document_of(skill)) | {"version": skill.version} | changes
    fields = {name: str(value).replace("\n", "\r\n") for name, value in fields.items()}
    return person.browser.post(person.url("edit_skill", skill.pk), fields)


def test_publishing_a_new_skill_opens_its_page(editor):
    fields = {"name": "Translate a memo", "body_markdown": "1. Read.\r\n2. Write.", "tools": "http_request，x, x"}
    page = editor.browser.post(editor.url("new_skill"), fields, follow=True)
    skill = Skill.objects.get()
    assert "Published as version 1" in page.text
    assert (skill.body_markdown, skill.permissions) == ("1. Read.\n2. Write.", {"tools": ["http_request", "x"]})
    assert (skill.owner, skill.function_type) == (editor.user, "Translation")


def test_saving_without_typing_makes_no_version(editor):
    skill = editor.write(permissions={"tools": ["Bash(git add:*)"]}, extra={"license": "MIT"})
    submit(editor, skill)
    assert Skill.objects.get().version == 1


def test_an_edit_keeps_a_tool_whose_name_holds_a_comma(editor):
    submit(editor, editor.write(permissions={"tools": ["Bash(ls, cat)"]}), tools="Read, Bash(ls, cat)，Edit")
    assert Skill.objects.get().permissions == {"tools": ["Read", "Bash(ls, cat)", "Edit"]}


def test_an_edit_keeps_header_keys_that_the_form_does_not_show(editor):
    submit(editor, editor.write(extra={"license": "MIT"}), name="B")
    assert Skill.objects.values_list("name", "extra").get() == ("B", {"license": "MIT"})


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"name": ""}, "required"),
        ({"name": "Other"}, "already exists"),
        ({"description": "x" * 5000}, "over the limit"),
        ({"description": "ghp_" + "aB3dE6gH9" * 4}, "holds a secret"),
    ],
)
def test_a_refused_edit_names_the_cause_and_keeps_the_text(editor, skill, changes, cause):
    editor.write("Other")
    page = submit(editor, skill, body_markdown="An hour of typing", **changes)
    assert cause in page.text
    assert "An hour of typing" in page.text
    assert Skill.objects.get(pk=skill.pk).version == 1


def test_a_stale_edit_shows_the_conflict_and_can_take_the_other_change_in(admin, editor, skill):
    body = skill.body_markdown
    update_skill(actor=admin.actor, skill=skill, changes={"body": body.replace("图片读不清", "税号不对")})
    mine = body.replace("读取发票号码", "读取金额")

    page = submit(editor, skill, body_markdown=mine)
    assert "admin published version 2" in page.text
    assert page.context["form"]["body_markdown"].value() == mine.replace("\n", "\r\n")
    assert Skill.objects.get().version == 2

    merged = submit(editor, skill, body_markdown=mine, version=2, merge=1).context["form"]["body_markdown"].value()
    assert merged == mine.replace("图片读不清", "税号不对")
    submit(editor, skill, body_markdown=merged, version=2)
    assert Skill.objects.values_list("version", "body_markdown").get() == (3, merged)


def test_merging_shows_the_lines_that_both_changed(admin, editor, skill):
    body = skill.body_markdown
    update_skill(actor=admin.actor, skill=skill, changes={"body": body.replace("图片读不清", "税号不对")})
    page = submit(editor, skill, body_markdown=body.replace("图片读不清", "金额为空"), version=2, merge=1)
    assert "金额为空" in page.context["form"]["body_markdown"].value()
    assert "税号不对" in page.text


def test_the_task_card_fills_the_skill_without_publishing_it(editor):
    card = {"says": "“登记烧窑”", "brings": "烧成卡", "done": "记录里有锥号", "stops": "釉料配方"}
    form = editor.browser.post(editor.url("new_skill"), card | {"from_card": "1"}).context["form"]
    assert form["description"].value() == "适用：“登记烧窑”\n不适用：釉料配方"
    body = form["body_markdown"].value()
    assert body == "## 使用说明\n\n- 用户提供：烧成卡\n\n## 完成标准\n\n- 记录里有锥号\n\n## 失败信号\n\n"
    assert not form.errors
    assert not Skill.objects.exists()

    again = editor.browser.post(editor.url("new_skill"), form.data).context["form"]
    assert again["body_markdown"].value() == body


def test_preview_and_findings_use_the_unsaved_text(editor):
    typed = {"body_markdown": "## A\n**bold**\n## A\n"}
    assert "<strong>bold</strong>" in editor.browser.post(editor.url("preview_skill"), typed).text
    assert "is used twice" in editor.browser.post(editor.url("check_skill"), typed).text
