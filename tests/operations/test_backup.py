import json
import stat
import zipfile

import pytest
from django.apps import apps
from django.core.management import call_command

from cadau.errors import Conflict, Invalid
from cadau.installation import prepare
from cadau.workspaces.models.restore import Restore
from conversations.models.conversation import Conversation
from skills.pack.export import PackFile
from tests.people.world import build

pytestmark = pytest.mark.django_db(transaction=True)


def everything():
    models = [model for model in apps.get_models(include_auto_created=True) if model is not Restore]
    return {model._meta.label: list(model._base_manager.order_by("pk").values()) for model in models}


def converse(person, text="Hello"):
    return person.api.post("/api/v1/conversations", {"messages": [{"role": "user", "content": text}]}).json()["id"]


@pytest.fixture
def backup(editor, tmp_path):
    prepare()
    skill = editor.write(files={"assets/every-byte.bin": PackFile(bytes(range(256)), False)}, extra={"ratio": 0.1})
    editor.api.patch(f"/api/v1/skills/{skill.pk}", {"body_markdown": '1. 😀 \\u0000 \u2028 "quoted"\n'})
    converse(editor)
    editor.deleted = converse(editor)
    Conversation.objects.filter(pk=editor.deleted).delete()
    call_command("backup", tmp_path)
    return next(tmp_path.glob("cadau-*.zip"))


def rewritten(backup, name, change):
    path = backup.with_name("changed.zip")
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(path, "w") as new:
        for entry in old.namelist():
            new.writestr(entry, change(old.read(entry)) if entry == name else old.read(entry))
    return path


def test_a_restore_brings_back_every_row_and_reuses_no_id(editor, backup):
    before = everything()
    editor.write(name="Written after the backup")
    with pytest.raises(Conflict, match="--replace"):
        call_command("restore", backup)
    call_command("restore", backup, "--replace")
    assert everything() == before
    assert converse(editor) > editor.deleted


def test_one_of_everything_is_restored_whatever_refers_to_what(workspace, tmp_path):
    prepare()
    build(workspace)
    before = everything()
    call_command("backup", tmp_path / "all.zip")
    call_command("restore", tmp_path / "all.zip", "--replace")
    assert everything() == before


def test_a_restore_that_fails_halfway_changes_nothing(editor, backup):
    editor.write(name="Written after the backup")
    before = everything()
    with pytest.raises(Invalid, match="damaged"):
        call_command("restore", rewritten(backup, "skills_skill.jsonl", lambda rows: rows[:-20]), "--replace")
    assert everything() == before


def test_what_cannot_be_restored_is_refused_with_its_cause(backup, settings):
    def refusal(path):
        with pytest.raises(Invalid) as caught:
            call_command("restore", path, "--replace")
        return str(caught.value)

    cut = backup.with_name("cut.zip")
    cut.write_bytes(backup.read_bytes()[:-100])
    assert "damaged" in refusal(cut)
    assert "No such file" in refusal(backup.with_name("missing.zip"))
    future = {"migrations": [["skills", "9999_future"]]}
    assert "newer" in refusal(rewritten(backup, "manifest.json", lambda text: json.dumps(json.loads(text) | future)))
    settings.SECRET_KEY, settings.CADAU_KEY_IS_STORED = "another key", False
    assert "CADAU_SECRET_KEY is not this backup's key" in refusal(backup)


def test_a_backup_is_private_overwrites_nothing_and_leaves_out_a_key_from_the_environment(backup, settings):
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    with pytest.raises(Invalid, match="already exists"):
        call_command("backup", backup)
    settings.CADAU_KEY_IS_STORED = False
    call_command("backup", keyless := backup.with_name("keyless.zip"))
    assert set(zipfile.ZipFile(backup).namelist()) - set(zipfile.ZipFile(keyless).namelist()) == {"secret-key"}


def test_an_empty_installation_is_not_mistaken_for_the_one_to_back_up(tmp_path):
    with pytest.raises(Invalid, match="CADAU_DATA_DIR"):
        call_command("backup", tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_folder_that_does_not_exist_yet_is_made(backup):
    call_command("backup", folder := backup.parent / "nightly" / "cadau")
    assert [file.suffix for file in folder.iterdir()] == [".zip"]
