import io
from datetime import timedelta

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations import RunPython, RunSQL
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from cadau.errors import Unavailable
from cadau.installation import prepare
from cadau.jobs.actions import enqueue
from cadau.jobs.models import Job
from tests.live import LiveCadau
from tests.model_server import Answer


def test_another_key_is_refused(db, settings):
    prepare()
    settings.SECRET_KEY = "another key"
    with pytest.raises(Unavailable, match="CADAU_SECRET_KEY"):
        prepare()


def test_a_database_from_a_newer_cadau_is_refused(db):
    MigrationRecorder(connection).record_applied("skills", "9999_from_the_future")
    with pytest.raises(Unavailable, match="newer Cadau"):
        prepare()


def test_no_migration_makes_what_a_new_database_would_lack():
    """`create_tables` builds from the models. Give it the same step before adding hand-written SQL or rows."""
    own = {name.rpartition(".")[2] for name in settings.INSTALLED_APPS if not name.startswith(("django", "allauth"))}
    migrations = [found for (app, _), found in MigrationLoader(None).disk_migrations.items() if app in own]
    steps = [step for migration in migrations for step in migration.operations]
    assert len(steps) > 10
    assert not [step for step in steps if isinstance(step, RunSQL | RunPython) and not step.elidable]


def test_help_puts_cadaus_commands_first_and_leaves_no_data_folder(tmp_path):
    said = LiveCadau(tmp_path).run("--help")
    listed = [line.split()[0] for line in said.splitlines() if line.startswith("  ")]
    assert listed[0] == "serve"
    assert {"worker", "doctor", "backup", "restore", "import", "lint"} <= set(listed)
    assert "makemigrations" not in listed
    assert not (tmp_path / "data").exists()


def doctor():
    said, code = io.StringIO(), 0
    try:
        call_command("doctor", stdout=said)
    except SystemExit as leaving:
        code = leaving.code
    return code, " ".join(said.getvalue().split())


def test_doctor_passes_a_sound_installation(workspace, model):
    code, said = doctor()
    assert code == 0, said
    assert "ok model scripted answers." in said


def test_doctor_says_how_to_fix_a_model_that_refuses(workspace, model):
    model.default = Answer("Wrong key", status=401)
    code, said = doctor()
    assert code == 1
    assert "FAIL model" in said
    assert "CADAU_MODEL_KEY" in said
    assert "scripted-key" not in said


def test_doctor_says_how_to_fix_a_wrong_key(workspace, settings):
    prepare()
    settings.SECRET_KEY = "another key"
    code, said = doctor()
    assert code == 1
    assert "FAIL secret key It does not match the database." in said
    assert "skip model" in said


def test_doctor_notices_a_missing_sandbox_and_jobs_that_nobody_takes(editor, monkeypatch):
    monkeypatch.setenv("PATH", "")
    job = enqueue("tests.jobs.tasks.nothing", actor=editor.actor)
    Job.objects.update(created_at=job.created_at - timedelta(minutes=5))
    code, said = doctor()
    assert code == 1
    assert "install bubblewrap" in said
    assert "no worker takes them. Start `cadau serve` or `cadau worker`." in said
