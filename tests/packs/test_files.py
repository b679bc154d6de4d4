from urllib.parse import urljoin

import pytest
from bs4 import BeautifulSoup

from skills.access.files import get_file
from skills.pack.export import PackFile
from tests.packs.builders import attachment
from tests.packs.made_up import API_KEY

NOTES = "references/字段 #1.md"


@pytest.fixture
def skill(editor):
    files = {NOTES: PackFile("# 字段\r\n<b>a</b>\r\n".encode("gbk")), "scripts/run.sh": PackFile(b"true", True)}
    return editor.write(files=files)


def put(person, skill, path, content, **headers):
    url = f"/api/v1/skills/{skill.pk}/files/{path}"
    return person.api.put(url, {"file": attachment(content)}, format="multipart", headers=headers)


def save(person, skill, old_path, **fields):
    seen = skill.files[old_path]["sha256"] if old_path else ""
    url = person.url("edit_file", skill.pk)
    response = person.browser.post(url, {"path": old_path, "seen": seen} | fields, query_params={"path": old_path})
    skill.refresh_from_db()
    return response


def test_files_are_versioned_and_rolled_back_with_the_skill(editor, skill):
    url = f"/api/v1/skills/{skill.pk}"
    changed = put(editor, skill, "scripts/run.sh", "false").json()
    assert (changed["version"], changed["files"][1]["executable"]) == (2, True)
    assert editor.api.get(f"{url}/files/scripts/run.sh?version=1").content == b"true"
    assert editor.api.delete(f"{url}/files/scripts/run.sh").json()["version"] == 3
    assert editor.api.get(f"{url}/files/scripts/run.sh").status_code == 404
    editor.api.post(f"{url}/rollback", {"version": 2})
    assert editor.api.get(f"{url}/files/scripts/run.sh").content == b"false"


@pytest.mark.parametrize("path", ["a/../../b", "skill.md", "scripts", "scripts/run.sh/x", ".git/config", "C:x"])
def test_a_path_that_could_not_be_exported_is_refused(editor, skill, path):
    assert put(editor, skill, path, "x").status_code == 400


def test_secrets_stale_writes_viewers_and_outsiders_are_refused(editor, viewer, outsider, skill):
    assert "a.txt, line 2" in put(editor, skill, "a.txt", f"\n{API_KEY}").json()["detail"]
    assert put(editor, skill, "a.txt", "x", if_match='"7"').status_code == 412
    assert put(viewer, skill, "a.txt", "x").status_code == 403
    assert outsider.api.get(f"/api/v1/skills/{skill.pk}/files/scripts/run.sh").status_code == 404


@pytest.mark.parametrize("path", ["assets/page.html", "assets/logo.svg"])
def test_html_and_svg_never_run_in_the_sites_origin(editor, skill, path):
    put(editor, skill, path, "<script>alert(1)</script>")
    response = editor.browser.get(editor.url("download_file", skill.pk), {"path": path})
    assert response["Content-Disposition"].startswith("attachment")
    assert response["Content-Security-Policy"].startswith("sandbox;")
    assert "html" not in response["Content-Type"]
    assert "<script>alert" not in editor.browser.get(editor.url("skill_files", skill.pk), {"path": path}).text


def test_a_picture_has_its_own_type_for_the_page_and_the_schemas_type_in_the_api(editor, skill):
    put(editor, skill, "assets/a.png", "picture")
    shown = editor.browser.get(editor.url("download_file", skill.pk), {"path": "assets/a.png"})
    fetched = editor.api.get(f"/api/v1/skills/{skill.pk}/files/assets/a.png")
    assert (shown["Content-Type"], fetched["Content-Type"]) == ("image/png", "application/octet-stream")


def test_a_viewer_browses_and_reads_without_controls(viewer, skill):
    url = viewer.url("skill_files", skill.pk)
    listing = viewer.browser.get(url).text
    assert "%231.md" in listing
    assert "New file" not in listing
    assert "字段</h1>" in viewer.browser.get(url, {"path": NOTES}).text


def test_renaming_keeps_the_bytes_and_editing_keeps_the_line_ends(editor, skill):
    before = get_file(skill, NOTES)
    save(editor, skill, NOTES, path="references/a.md", text="# 字段\r\n<b>a</b>\r\n")
    assert (get_file(skill, "references/a.md"), NOTES in skill.files) == (before, False)
    save(editor, skill, "references/a.md", text="一\r\n二")
    assert get_file(skill, "references/a.md").data == "一\r\n二".encode()
    save(editor, skill, "scripts/run.sh", text="a\r\nb", executable="on")
    assert get_file(skill, "scripts/run.sh") == PackFile(b"a\nb", True)


def test_the_form_overwrites_no_other_file_or_edit_and_keeps_what_was_typed(editor, skill):
    assert "already has a file" in save(editor, skill, "", path="scripts/run.sh", text="mine").text
    put(editor, skill, "scripts/run.sh", "theirs")
    page = save(editor, skill, "scripts/run.sh", text="mine").text
    assert "Someone changed this file" in page
    assert "mine</textarea>" in page
    assert get_file(skill, "scripts/run.sh").data == b"theirs"


def test_several_uploads_make_one_version_and_a_removal_another(editor, skill):
    form = {"folder": "assets", "file": [attachment(b"\0", "a.png"), attachment(b"", "b.txt")]}
    editor.browser.post(editor.url("upload_files", skill.pk), form)
    editor.browser.post(editor.url("remove_file", skill.pk), {"path": NOTES})
    skill.refresh_from_db()
    assert (skill.version, sorted(skill.files)) == (3, ["assets/a.png", "assets/b.txt", "scripts/run.sh"])


def test_relative_links_in_the_handbook_and_in_a_file_lead_to_the_files(editor):
    notes = b"---\ntitle: Cones\n---\n[run](../scripts/run.sh) [home](../SKILL.md) [all](../scripts/) [top](#top)"
    files = {"references/锥.md": PackFile(notes), "scripts/run.sh": PackFile(b"fire-now")}
    skill = editor.write("Linked", body="[cones](./references/锥.md#top) [site](https://example.com/a)", files=files)

    def links(url):
        page = BeautifulSoup(editor.browser.get(url).text, "html.parser")
        return [urljoin(url, link["href"]) for link in page.select(".prose a")]

    cones, site = links(editor.url("skill", skill.pk))
    run, home, folder, top = links(cones)
    assert (site, top) == ("https://example.com/a", cones)
    assert "title: Cones\n</code>" in editor.browser.get(cones).text
    assert "fire-now" in editor.browser.get(run).text
    assert editor.browser.get(home).url == editor.url("skill", skill.pk)
    assert "2 files" in editor.browser.get(folder).text
