import json
import stat

import pytest

from audit.models import Event
from cadau.workspaces.access import Actor
from skills.actions.builtin import install_builtins
from skills.models.content import Blob, document_of
from skills.models.skill import Skill, SkillVersion
from skills.pack.export import PackFile
from tests.conftest import review_everything
from tests.packs.builders import attachment, send, skill_md, unzip, zip_of
from tests.packs.made_up import API_KEY, HEX_KEY

PACK = {"kiln/SKILL.md": skill_md(), "kiln/scripts/run.sh": "true"}
RUNNABLE = {"kiln/scripts/run.sh": stat.S_IFREG | 0o755}


def outcomes(response):
    return [(skill["name"], skill["outcome"], skill["version"]) for skill in response.json()["skills"]]


def test_a_known_name_becomes_the_next_version_and_the_same_content_changes_nothing(editor):
    assert outcomes(send(editor, zip_of(PACK))) == [("kiln-log", "created", 1)]
    events = Event.objects.count()
    assert outcomes(send(editor, zip_of(PACK))) == [("kiln-log", "unchanged", 1)]
    assert Event.objects.count() == events
    response = send(editor, zip_of({"SKILL.md": skill_md(body="New")}))
    assert outcomes(response) == [("kiln-log", "updated", 2)]
    assert response.json()["skills"][0]["notes"] == ["These files are no longer in the skill: scripts/run.sh"]


def test_a_skill_file_alone_leaves_the_skills_files_in_place(editor):
    send(editor, zip_of(PACK))
    (skill,) = send(editor, skill_md(body="New"), "SKILL.md").json()["skills"]
    assert (skill["body_markdown"], [file["path"] for file in skill["files"]]) == ("New", ["scripts/run.sh"])


def test_one_bad_skill_does_not_stop_the_others(editor):
    answer = send(editor, zip_of({"bad/SKILL.md": "# Title", **PACK})).json()
    assert [skill["name"] for skill in answer["skills"]] == ["kiln-log"]
    assert [refusal["path"] for refusal in answer["refused"]] == ["bad/SKILL.md"]


@pytest.mark.parametrize(
    ("content", "name", "cause"), [("", "SKILL.md", "no header"), ("text", "a.zip", "a.zip is not")]
)
def test_nothing_readable_is_a_400_that_names_the_cause(editor, content, name, cause):
    response = send(editor, content, name)
    assert response.status_code == 400
    assert cause in response.json()["detail"]


def test_two_skills_with_one_name_in_one_import_both_survive_and_a_copy_is_dropped(editor):
    data = zip_of({"a/SKILL.md": skill_md(), "b/SKILL.md": skill_md(body="Other"), "c/SKILL.md": skill_md()})
    assert outcomes(send(editor, data)) == [("kiln-log", "created", 1), ("kiln-log (2)", "created", 1)]
    assert outcomes(send(editor, data)) == [("kiln-log", "unchanged", 1), ("kiln-log (2)", "unchanged", 1)]


def test_a_certain_secret_becomes_a_declared_placeholder_everywhere(editor):
    main = skill_md(body=f"Use {API_KEY}, then {HEX_KEY}.", more=f"env:\n  OPS_TOKEN: {HEX_KEY}\n")
    data = zip_of({"SKILL.md": main, "assets/c.json": json.dumps({"id": API_KEY})})
    (skill,) = send(editor, data).json()["skills"]
    assert skill["body_markdown"] == "Use ${API_KEY}, then ${OPS_TOKEN}."
    assert skill["permissions"] == {"secrets": ["API_KEY", "OPS_TOKEN"]}
    assert "assets/c.json" in skill["notes"][-1]
    assert Skill.objects.get().extra == {"env": {"OPS_TOKEN": "${OPS_TOKEN}"}}
    assert json.loads(bytes(Blob.objects.get().data)) == {"id": "${API_KEY}"}
    assert outcomes(send(editor, data)) == [("kiln-log", "unchanged", 1)]


def test_a_built_in_skill_is_neither_overwritten_nor_in_the_workspaces_export(editor, workspace):
    install_builtins(actor=Actor.system(workspace))
    assert "built-in" in send(editor, skill_md(Skill.objects.first().name), "SKILL.md").json()["detail"]
    assert unzip(editor.api.get("/api/v1/skills/export")) == {}


def test_an_import_waits_where_every_change_is_reviewed(editor, workspace):
    review_everything(workspace)
    assert [held["path"] for held in send(editor, zip_of(PACK)).json()["held"]] == ["kiln/SKILL.md"]
    assert not Skill.objects.exists()


def test_a_viewer_exports_but_does_not_import_and_an_outsider_does_neither(skill, viewer, outsider):
    assert send(viewer, zip_of(PACK)).status_code == 403
    assert viewer.api.get(f"/api/v1/skills/{skill.pk}/export").status_code == 200
    assert outsider.api.get(f"/api/v1/skills/{skill.pk}/export").status_code == 404
    assert outsider.browser.get(viewer.url("export_workspace")).status_code == 404


def test_export_then_import_gives_the_same_skill_and_the_same_bytes(editor, outsider):
    editor.write("摇橹记录")
    files = {"scripts/run.sh": PackFile(b"true", True), "assets/印.png": PackFile(b"\0\xff")}
    header = {"permissions": {"tools": ["http_request"]}, "extra": {"user-invocable": False, "version": "1.10"}}
    skill = editor.write("窑炉记录", "很长。" * 500, files=files, **header)
    exported = editor.api.get(f"/api/v1/skills/{skill.pk}/export").getvalue()
    assert outcomes(send(editor, exported)) == [("窑炉记录", "unchanged", 1)]
    copy = Skill.objects.get(pk=send(outsider, exported).json()["skills"][0]["id"])
    assert (document_of(copy), copy.files, copy.slug) == (document_of(skill), skill.files, "yao-lu-ji-lu-2")
    assert outsider.browser.get(outsider.url("export_skill", copy.pk)).getvalue() == exported


def test_a_skill_written_through_the_api_comes_back_unchanged(editor):
    fields = {"name": "A  b", "body_markdown": "\none\r\ntwo", "permissions": {"tools": [], "secrets": ["A", "A"]}}
    skill = editor.api.post("/api/v1/skills", fields).json()
    exported = editor.api.get(f"/api/v1/skills/{skill['id']}/export").getvalue()
    assert outcomes(send(editor, exported)) == [("A  b", "unchanged", 1)]


def test_an_earlier_version_is_exported_unless_it_was_withdrawn(editor, skill):
    url = f"/api/v1/skills/{skill.pk}"
    first = editor.api.get(f"{url}/export").getvalue()
    editor.api.patch(url, {"body_markdown": "Second"})
    assert editor.api.get(f"{url}/export?version=1").getvalue() == first
    SkillVersion.objects.update(withdrawn_at=skill.created_at)
    assert editor.api.get(f"{url}/export?version=1").status_code == 409
    assert unzip(editor.api.get("/api/v1/skills/export")) == {}


def test_the_page_previews_without_storing_and_then_imports(editor):
    url = editor.url("import_skills")
    preview = editor.browser.post(url, {"file": attachment(zip_of(PACK)), "preview": "1"})
    assert "Import 1 skill" in preview.text
    assert not Skill.objects.exists()
    assert not Blob.objects.exists()
    editor.browser.post(url, {"file": attachment(zip_of(PACK))})
    assert Skill.objects.get().name == "kiln-log"


def test_a_folder_from_a_browser_keeps_the_run_bits_that_it_cannot_carry(editor):
    send(editor, zip_of(PACK, RUNNABLE))
    listing = json.dumps([[path, len(text)] for path, text in PACK.items()])
    form = {"folder": attachment("".join(PACK.values()), "kiln"), "listing": listing}
    assert "Unchanged" in editor.browser.post(editor.url("import_skills"), form).text
    assert Skill.objects.get().files["scripts/run.sh"]["executable"]


@pytest.mark.parametrize("listing", ["", "[1]", '[["a", 99]]', '[["../a", 4]]', '[["a", 1e999]]', '[["\\ud800", 4]]'])
def test_a_malformed_folder_is_refused(editor, listing):
    form = {"folder": attachment("text", "kiln"), "listing": listing}
    assert "Refused" in editor.browser.post(editor.url("import_skills"), form).text


def test_another_clients_permissions_are_searched_and_survive_beside_cadaus(editor, outsider):
    send(editor, skill_md(body=API_KEY, more="permissions: [network]\n"), "SKILL.md")
    copy = send(outsider, editor.api.get("/api/v1/skills/export").getvalue()).json()["skills"][0]
    assert copy["permissions"] == {"secrets": ["API_KEY"]}
    assert Skill.objects.get(pk=copy["id"]).extra == {"permissions": ["network"]}
    send(editor, skill_md("b", more=f"permissions: {{tools: [a], env: {API_KEY}}}\n"), "SKILL.md")
    assert Skill.objects.get(name="b").extra == {"permissions": {"env": "${API_KEY}"}}
