import pytest
from playwright.sync_api import expect

from tests.packs.builders import skill_md, write_tree, zip_of

pytestmark = pytest.mark.browser

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>localStorage.ran = 1</script></svg>'


def drop(page, *paths):
    browser = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": step, "x": 700, "y": 300, "data": data})


def test_a_dropped_folder_and_zip_are_previewed_imported_and_shown_safely(start_cadau, page, tmp_path):
    write_tree(tmp_path, {"窑炉/SKILL.md": skill_md("窑炉"), "窑炉/assets/logo.svg": SVG, "窑炉/.git/config": ""})
    (tmp_path / "glazes.skill").write_bytes(zip_of({"SKILL.md": skill_md("glazes")}))
    server = start_cadau()
    server.bootstrap()
    server.sign_in(page)
    page.goto(f"{server.url}/w/team/skills/import")
    drop(page, tmp_path / "窑炉", tmp_path / "glazes.skill")
    expect(page.locator("#report")).to_contain_text("Left out (system litter): .git")
    page.get_by_role("button", name="Import 2 skills").click()
    page.get_by_role("link", name="窑炉").click()
    page.get_by_role("link", name="Files").click()
    page.get_by_role("link", name="logo.svg").click()
    expect(page.locator("figure img")).to_have_js_property("naturalWidth", 9)
    with page.expect_download():
        page.get_by_role("link", name="Download").click()
    assert page.evaluate("localStorage.ran") is None


def test_files_are_written_uploaded_removed_and_rolled_back(start_cadau, page, tmp_path):
    server = start_cadau()
    api = server.bootstrap()
    skill = api.post("skills", json={"name": "Kiln", "body_markdown": "See [cones](references/cones.md)."}).json()
    server.sign_in(page)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{server.url}/w/team/skills/{skill['id']}/files")
    page.get_by_role("link", name="New file").click()
    page.get_by_label("Path").fill("references/cones.md")
    page.get_by_label("Content").fill("# Cone six")
    page.get_by_role("button", name="Publish").click()
    page.get_by_role("link", name="Handbook").click()
    page.get_by_role("link", name="cones").click()
    expect(page.get_by_role("heading", name="Cone six")).to_be_visible()
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("This skill has no files")).to_be_visible()
    page.get_by_label("Folder").select_option("assets")
    page.set_input_files("[name=file]", write_tree(tmp_path, {"logo.svg": SVG}) / "logo.svg")
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("link", name="logo.svg")).to_be_visible()
    api.post(f"skills/{skill['id']}/rollback", json={"version": 2}).raise_for_status()
    page.reload()
    expect(page.locator(".file-list a")).to_have_text(["cones.md"])
