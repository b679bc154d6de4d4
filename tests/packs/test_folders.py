import shutil

import pytest

from skills.actions.state import archive_skill
from skills.models.folder import Folder, FolderSkill
from skills.models.skill import Skill
from skills.tasks.folders import sync_folders
from tests.packs.builders import skill_md, write_tree
from tests.packs.made_up import API_KEY

MAIN = "skills/kiln/SKILL.md"


@pytest.fixture
def root(operator, tmp_path):
    root = write_tree(tmp_path / "agent", {MAIN: skill_md(), "memory/notes.md": "not a skill"})
    operator.browser.post(operator.url("folders"), {"path": root})
    sync_folders()
    return root


@pytest.fixture(autouse=True)
def _no_logged_faults(caplog):
    yield
    assert not [record for record in caplog.get_records("call") if record.exc_info]


def change(root, files):
    write_tree(root, files)
    sync_folders()


def test_changes_on_disk_become_versions_of_a_read_only_skill(root, editor):
    change(root, {"skills/kiln/references/a.md": "a"})
    change(root, {MAIN: skill_md("窑炉", body=f"Use {API_KEY}")})
    skill = Skill.objects.get()
    assert (skill.source, skill.version, skill.name, list(skill.files)) == ("folder", 3, "窑炉", ["references/a.md"])
    assert skill.body_markdown == "Use ${API_KEY}"
    assert editor.api.patch(f"/api/v1/skills/{skill.pk}", {"name": "x"}).status_code == 403


def test_an_untouched_folder_costs_two_queries(root, django_assert_num_queries):
    change(root, {"skills/other/SKILL.md": skill_md("other"), "skills/broken/SKILL.md": ""})
    with django_assert_num_queries(2):
        sync_folders()


def test_a_broken_file_keeps_its_last_good_version_and_says_why(root, viewer):
    change(root, {MAIN: "# No header"})
    skill = Skill.objects.get()
    assert (skill.version, skill.archived_at) == (1, None)
    page = viewer.browser.get(viewer.url("skill", skill.pk)).text
    assert "SKILL.md has no header" in page
    assert str(root) not in page
    change(root, {MAIN: skill_md(body="Mended")})
    assert (Skill.objects.get().version, FolderSkill.objects.get().fault) == (2, "")


def test_links_out_of_the_folder_are_not_followed(root, tmp_path):
    outside = write_tree(tmp_path / "outside", {"SKILL.md": skill_md("outside"), "private.txt": "x"})
    (root / "skills/linked").symlink_to(outside)
    (root / "skills/kiln/private.txt").symlink_to(outside / "private.txt")
    (root / "skills/kiln/notes.md").symlink_to(root / "memory/notes.md")
    (root / "skills/main").mkdir()
    (root / "skills/main/SKILL.md").symlink_to(outside / "SKILL.md")
    sync_folders()
    assert list(Skill.objects.get().files) == ["notes.md"]
    assert all("link out of the folder" in member.fault for member in FolderSkill.objects.filter(skill=None))


def test_a_removed_folder_is_archived_and_a_renamed_one_keeps_its_skill(root):
    (root / "skills/kiln").rename(root / "skills/oven")
    sync_folders()
    assert Skill.objects.get().archived_at is None
    shutil.rmtree(root / "skills/oven")
    sync_folders()
    assert Skill.objects.get().archived_at is not None


def test_a_disk_that_goes_away_archives_nothing(root, operator):
    shutil.rmtree(root)
    sync_folders()
    assert Skill.objects.get().archived_at is None
    assert "cannot be read" in operator.browser.get(operator.url("folders")).text


def test_a_taken_name_waits_until_it_is_free(root, editor):
    written = editor.write("glazes")
    change(root, {"skills/glazes/SKILL.md": skill_md("glazes")})
    assert "already exists" in FolderSkill.objects.get(name="glazes").fault
    archive_skill(actor=editor.actor, skill=written)
    sync_folders()
    assert FolderSkill.objects.get(name="glazes").skill.source == "folder"


def test_detaching_archives_and_attaching_again_restores(root, operator):
    operator.browser.post(operator.url("detach_folder", Folder.objects.get().pk))
    assert Skill.objects.get().archived_at is not None
    operator.browser.post(operator.url("folders"), {"path": root / "skills"})
    sync_folders()
    assert (Skill.objects.get().archived_at, Skill.objects.get().version) == (None, 1)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("relative", "full path"),
        ("{}/nowhere", "no folder"),
        ("{}/", "already attached"),
        ("{}/skills/kiln", "above it"),
    ],
)
def test_a_wrong_path_is_explained(root, operator, path, cause):
    assert cause in operator.browser.post(operator.url("folders"), {"path": path.format(root)}).text


def test_a_workspace_admin_who_is_no_operator_cannot_attach(admin, tmp_path):
    assert admin.browser.post(admin.url("folders"), {"path": tmp_path}).status_code == 403
