import json
import os
import subprocess

import pytest
from django.core.management import CommandError, call_command

from cadau.errors import Refused
from skills.models.skill import Skill
from tests.live import MANAGE
from tests.packs.builders import skill_md, unzip, write_tree
from tests.packs.made_up import API_KEY


@pytest.fixture
def cadau(monkeypatch, tmp_path, capsys):
    """Call it with a command line, for the exit status and what was printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("cadau.management.base.prepare", lambda: None)

    def run(*arguments):
        try:
            call_command(*arguments)
        except SystemExit as stop:
            return stop.code, "".join(capsys.readouterr())
        return 0, "".join(capsys.readouterr())

    return run


def test_import_reports_each_skill_and_fails_when_one_is_refused(cadau, workspace, tmp_path):
    write_tree(tmp_path, {"in/a/SKILL.md": skill_md(), "in/b/SKILL.md": "# Title"})
    assert "1 created" in cadau("import", "in", "--dry-run")[1]
    assert not Skill.objects.exists()
    status, printed = cadau("import", "in", "missing.zip")
    assert (status, Skill.objects.get().name) == (1, "kiln-log")
    assert "b/SKILL.md: SKILL.md has no header" in printed
    assert "missing.zip cannot be read" in printed


def test_export_writes_a_skill_or_the_workspace_and_overwrites_nothing_unasked(cadau, skill, tmp_path):
    cadau("export", skill.name, "--at", "1", "-o", "one.zip")
    cadau("export")
    assert list(unzip((tmp_path / "one.zip").read_bytes())) == [f"{skill.slug}/SKILL.md"]
    assert cadau("import", "team-skills.zip") == (0, "1 unchanged\n")
    with pytest.raises(Refused, match="File exists"):
        cadau("export")


def test_folders_attaches_and_reads_at_once(cadau, workspace, tmp_path):
    write_tree(tmp_path, {"agent/skills/a/SKILL.md": skill_md()})
    assert cadau("folders", "--attach", "agent") == (0, f"{tmp_path}/agent: 1 skills\n")
    assert cadau("folders", "--detach", "agent") == (0, "")


def test_lint_gives_the_files_own_line_numbers(cadau, tmp_path):
    main = "\n" + skill_md(body="One\n<think>x</think>\n", more=f"license: MIT\nkey: {API_KEY}\n")
    write_tree(tmp_path, {"a/SKILL.md": main, "a/notes.txt": f"\n\n{API_KEY}"})
    with pytest.raises(CommandError, match="invalid choice: 'missing-sections'"):
        cadau("lint", ".", "--ignore", "missing-sections")
    status, printed = cadau("lint", ".", "--json", "--ignore", "missing-section")
    assert status == 1
    assert [(found["path"], found["line"], found["rule"]) for found in json.loads(printed)] == [
        ("a/SKILL.md", 4, "no-exclusion"),
        ("a/SKILL.md", 6, "secret"),
        ("a/SKILL.md", 9, "thinking"),
        ("a/notes.txt", 3, "secret"),
    ]


def test_lint_fails_from_the_level_that_is_asked(cadau, tmp_path):
    write_tree(tmp_path, {"SKILL.md": skill_md(body="See references/a.md"), "references/a.md": ""})
    assert cadau("lint", "SKILL.md")[0] == 0
    assert cadau("lint", "SKILL.md", "--fail-on", "info")[0] == 1
    assert cadau("lint", "references")[0] == 1


def test_lint_needs_no_database_and_leaves_no_data_folder(tmp_path):
    write_tree(tmp_path, {"a/SKILL.md": skill_md()})
    environment = os.environ | {"CADAU_DATA_DIR": str(tmp_path / "data")}
    subprocess.run([*MANAGE, "lint", tmp_path / "a"], env=environment, check=True, capture_output=True)
    assert not (tmp_path / "data").exists()
