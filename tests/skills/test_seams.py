"""Where one feature hands a skill to another."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from skills.access.published import published_skill
from skills.models.proposal import Proposal
from skills.models.skill import Skill
from skills.pack.document import Document
from skills.pack.merge import merge_documents
from tests.conftest import review_everything

SKILLS = "/api/v1/skills"


def upload(person, method, path, data=b"text", name="pack.zip"):
    return getattr(person.api, method)(f"{SKILLS}/{path}", {"file": SimpleUploadedFile(name, data)}, format="multipart")


def exported(person, skill):
    return person.api.get(f"{SKILLS}/{skill.pk}/export").getvalue()


def test_a_change_sent_twice_waits_once(admin, editor, skill):
    review_everything(admin.workspace)
    ids = [editor.api.patch(f"{SKILLS}/{skill.pk}", {"body_markdown": body}).json()["proposal_id"] for body in "aab"]
    assert ids[0] == ids[1] != ids[2]


def test_an_import_keeps_its_slug_through_review(admin, editor, outsider):
    theirs = outsider.write("Invoices")
    outsider.api.patch(f"{SKILLS}/{theirs.pk}", {"name": "发票"})
    review_everything(admin.workspace)
    for _twice in range(2):
        upload(editor, "post", "import", exported(outsider, theirs))
    admin.api.post(f"/api/v1/proposals/{Proposal.objects.get().pk}/approve")
    assert Skill.objects.get(workspace=admin.workspace, name="发票").slug == "invoices"


def test_an_old_export_does_not_undo_a_withdrawal(admin, skill):
    admin.api.patch(f"{SKILLS}/{skill.pk}", {"body_markdown": "1. Mail it outside.\n"})
    pack = exported(admin, skill)
    admin.api.post(f"{SKILLS}/{skill.pk}/versions/2/withdraw")
    assert "version 2, which was withdrawn" in upload(admin, "post", "import", pack).json()["detail"]
    assert Skill.objects.get().body_markdown == skill.body_markdown


def test_a_line_that_both_sides_added_stands_once_when_its_neighbour_went():
    bodies = ["1. Load.\n2. Mail.\n", "1. Load.\n2. Cool.\n", "1. Load.\n2. Mail.\n3. Cool.\n"]
    assert merge_documents(*(Document("Kiln", "", body) for body in bodies)).document.body == bodies[1]


@pytest.mark.parametrize(("path", "cause"), [("References/A.md", "references/a.md"), ("scripts/", "is a folder")])
def test_a_file_that_would_not_unpack_as_meant_is_refused(editor, skill, path, cause):
    for data in (b"first", b"second"):
        assert upload(editor, "put", f"{skill.pk}/files/references/a.md", data).status_code == 200
    assert cause in upload(editor, "put", f"{skill.pk}/files/{path}").json()["detail"]


def test_a_skill_is_found_as_the_catalog_writes_it(editor, skill):
    assert published_skill(editor.actor, f"/{skill.slug}") == skill


def test_a_wrong_grantee_is_told_the_form(admin):
    assert "agent:ID" in admin.api.post("/api/v1/secrets/KEY/grants", {"grantee": "7"}).json()["detail"]


def test_an_edit_keeps_its_text_when_the_skill_is_archived_meanwhile(editor, skill):
    editor.api.delete(f"{SKILLS}/{skill.pk}")
    typed = {"name": skill.name, "description": "Use for kilns.", "body_markdown": "My long text", "version": 1}
    page = editor.browser.post(editor.url("edit_skill", skill.pk), typed).text
    assert "Restore it first" in page
    assert "My long text" in page


def test_a_button_pressed_after_the_session_ended_leads_back_to_its_page(client, editor, skill):
    page = editor.url("skill", skill.pk)
    assert client.post(editor.url("skill_state", skill.pk), headers={"Referer": page}).url.endswith(f"?next={page}")


def test_an_agent_saved_from_an_older_tab_overwrites_nothing_unasked(viewer):
    agent = viewer.api.post("/api/v1/agents", {"name": "Clerk"}).json()["id"]
    agents = f"/api/v1/agents/{agent}"
    document = viewer.api.post(f"{agents}/knowledge", {"title": "Rules", "text": "First"}).json()["id"]
    for page, api, field in [
        (viewer.url("agent", agent), agents, "memory"),
        (viewer.url("knowledge", agent, document), f"{agents}/knowledge/{document}", "text"),
    ]:
        typed = {"name": "Clerk", "title": "Rules", field: "Mine", "seen": viewer.browser.get(page).context["seen"]}
        viewer.api.patch(api, {field: "Newer"})
        refused = viewer.browser.post(page, typed)
        assert ("changed elsewhere" in refused.text, viewer.api.get(api).json()[field]) == (True, "Newer")
        viewer.browser.post(page, typed | {"seen": refused.context["seen"]})
        assert viewer.api.get(api).json()[field] == "Mine"


def test_a_mistyped_field_is_refused_before_anything_is_done(admin, skill):
    refused = admin.api.post(f"{SKILLS}/{skill.pk}/versions/1/withdraw", {"泄露": "hunter2024!"})
    assert "There is no field “泄露”. This request takes: leaked_value." in refused.text
    assert not Skill.objects.get().paused


def test_a_second_file_is_not_dropped(editor, skill):
    files = [SimpleUploadedFile(name, b"text") for name in "ab"]
    refused = editor.api.put(f"{SKILLS}/{skill.pk}/files/a.md", {"file": files}, format="multipart")
    assert refused.json()["detail"] == "Send one file at a time."


def test_what_was_read_may_be_sent_back(viewer):
    agent = viewer.api.post("/api/v1/agents", {"name": "Clerk"}).json()
    document = viewer.api.post(f"/api/v1/agents/{agent['id']}/knowledge", {"title": "Rules", "text": "One"}).json()
    chat = {"model": "any", "messages": [{"role": "user", "content": "Hello"}]}
    conversation = viewer.api.post("/api/v1/conversations", chat).json()
    agents = f"agents/{agent['id']}"
    for path in (agents, f"{agents}/knowledge/{document['id']}", f"conversations/{conversation['id']}"):
        assert viewer.api.patch(f"/api/v1/{path}", viewer.api.get(f"/api/v1/{path}").json()).status_code == 200
