"""Names and text that a person could not tell apart are the same."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from skills.models.skill import Skill

SKILLS = "/api/v1/skills"
NAME = "Café run (2)"
ALIKE = ["café RUN (2)", "Café  run (2)", "Cafe\u0301\u3000run （２）", "Café\u200b run\xa0(2)"]


def upload(editor, name):
    file = SimpleUploadedFile("SKILL.md", f"---\nname: {name}\ndescription: Use for coffee.\n---\n1. Go.\n".encode())
    return editor.api.post(f"{SKILLS}/import", {"file": file}, format="multipart").json()["skills"][0]


@pytest.mark.parametrize("alike", ALIKE)
def test_a_name_that_reads_the_same_is_taken(editor, skill, alike):
    first = editor.write(NAME)
    made = editor.api.post(SKILLS, {"name": alike})
    assert (made.status_code, made.json()["detail"]) == (409, f"A skill named “{NAME}” already exists.")
    assert editor.api.patch(f"{SKILLS}/{skill.pk}", {"name": alike}).status_code == 409
    assert editor.api.patch(f"{SKILLS}/{first.pk}", {"name": alike}).json()["name"] == alike


@pytest.mark.parametrize("alike", ALIKE)
def test_importing_it_makes_the_next_version(editor, alike):
    first, second = editor.write(NAME), upload(editor, alike)
    assert (second["id"], second["version"]) == (first.pk, 2)


def test_a_refused_restore_says_what_to_do(editor):
    first = editor.write(NAME)
    editor.api.delete(f"{SKILLS}/{first.pk}")
    editor.write(ALIKE[0])
    assert "Rename or archive it" in editor.api.post(f"{SKILLS}/{first.pk}/restore").json()["detail"]


def test_a_purged_name_is_known_by_what_is_left(admin):
    skill = admin.write("Log in as ＨＵＮＴＥＲ２０２４")
    admin.api.post("/api/v1/purge", {"value": "ＨＵＮＴＥＲ２０２４"})
    assert Skill.objects.values_list("name_key", flat=True).get(pk=skill.pk) == "log in as [purged]"


def test_a_name_that_does_not_show_is_no_name(editor):
    assert editor.api.post(SKILLS, {"name": "\u200b\ufeff"}).json()["detail"] == "A skill needs a name."


def test_the_longest_name_can_be_copied(editor):
    assert editor.api.post(f"{SKILLS}/{editor.write('税' * 200).pk}/copy").json()["name"] == "税" * 196 + " (2)"


def test_windows_line_ends_make_no_version(editor, skill):
    texts = {"description": skill.description, "body_markdown": skill.body_markdown}
    sent = {field: text.replace("\n", "\r\n") for field, text in texts.items()}
    assert editor.api.patch(f"{SKILLS}/{skill.pk}", sent).json()["version"] == 1
