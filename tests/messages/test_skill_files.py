import pytest

from audit.models import Event
from conversations.models.conversation import Attachment
from conversations.models.permissions import pack_digest
from skills.actions.skills import update_skill
from skills.pack.export import PackFile
from tests.messages.helpers import calling

FILES = {
    "references/accounts.md": PackFile("差旅费记 6602。".encode("gb18030")),
    "scripts/total.py": PackFile(b"open('total.csv', 'w').write('120'); print('written')"),
}


@pytest.fixture
def skill(editor):
    return editor.write(body="## 使用说明\n" + "步骤。\n" * 9000 + "## 末尾\n最后一步。", files=FILES)


def result_of(talk, model, tool, skill, **arguments):
    model.queue(calling(tool, skill=skill.slug, **arguments), "Done")
    talk.say("帮我识别发票")
    return talk.results[-1]


def approve(admin, skill):
    return admin.browser.post(admin.url("skill_scripts", skill.pk), {"digest": pack_digest(skill.files)}, follow=True)


def test_a_recalled_skills_files_and_the_rest_of_its_body_can_be_read(talk, model, skill):
    def read(**arguments):
        return result_of(talk, model, "read_skill_file", skill, **arguments)

    assert read(path="./references/accounts.md") == "差旅费记 6602。"
    assert "最后一步" not in talk.round.material
    assert read(path="SKILL.md").endswith("Read on with offset=19800.]")
    assert read(path="SKILL.md", offset=19800).endswith("最后一步。")
    assert read(path="scripts") == "scripts/total.py"
    assert "has no file" in read(path="../other")


def test_a_script_needs_approval_of_the_very_files(talk, model, skill, admin, editor):
    assert "not approved" in result_of(talk, model, "run_skill_script", skill, path="scripts/total.py")
    assert approve(editor, skill).status_code == 403
    assert "Revoke the approval" in approve(admin, skill).text
    update_skill(actor=editor.actor, skill=skill, changes={"body": "Shorter."})
    assert "Changed since approval" not in admin.browser.get(admin.url("scripts")).text
    update_skill(actor=editor.actor, skill=skill, files={"references/more.md": PackFile(b"More")})
    assert "Changed since approval" in admin.browser.get(admin.url("scripts")).text
    assert "not approved" in result_of(talk, model, "run_skill_script", skill, path="scripts/total.py")
    assert not Event.objects.filter(action="script.run").exists()


def test_files_that_changed_while_the_admin_read_are_not_approved(skill, admin, editor):
    read = pack_digest(skill.files)
    update_skill(actor=editor.actor, skill=skill, files={"scripts/total.py": PackFile(b"print(2)")})
    page = admin.browser.post(admin.url("skill_scripts", skill.pk), {"digest": read}, follow=True)
    assert "changed while you were reading" in page.text
    assert not Event.objects.filter(action="script.approved").exists()


def test_without_a_sandbox_an_approved_script_is_refused_with_the_reason(talk, model, skill, admin, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "bubblewrap" in approve(admin, skill).text
    assert "bubblewrap" in result_of(talk, model, "run_skill_script", skill, path="scripts/total.py")


@pytest.mark.agent
def test_an_approved_script_runs_is_audited_and_can_be_revoked(talk, model, skill, admin):
    approve(admin, skill)
    result_of(talk, model, "run_skill_script", skill, path="scripts/total.py")
    assert talk.results == ["Exit code 0\n\nwritten\n\n[The user can download: total.csv]"]
    assert bytes(Attachment.objects.get().data) == b"120"
    assert Event.objects.get(action="script.run").detail["digest"] == pack_digest(skill.files)
    admin.browser.post(admin.url("skill_scripts", skill.pk), {"revoke": "1"})
    assert "not approved" in result_of(talk, model, "run_skill_script", skill, path="scripts/total.py")
