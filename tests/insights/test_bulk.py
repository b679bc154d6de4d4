from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Membership
from skills.actions.builtin import install_builtins
from skills.models.proposal import Proposal
from skills.models.skill import Skill
from skills.pack.export import PackFile
from tests.conftest import review_everything
from tests.packs.builders import unzip


def bulk(person, skills, query="", **what):
    return person.browser.post(person.url("bulk") + query, {"skills": [one.pk for one in skills], **what}, follow=True)


def test_archiving_skips_what_cannot_be_archived_and_says_so(workspace, editor, skill):
    install_builtins(actor=Actor.system(workspace))
    page = bulk(editor, Skill.objects.all(), "?source=builtin", do="archive")
    assert "Archived 1 skill." in page.text
    assert "can be paused, but not archived" in page.text
    assert page.redirect_chain[0][0].endswith("/skills?source=builtin")
    assert list(Skill.objects.exclude(archived_at=None)) == [skill]
    assert "Restored 1 skill." in bulk(editor, [skill], do="restore").text


def test_a_viewer_exports_only_the_ticked_skills_and_archives_none(viewer, editor):
    first, _second, third = (editor.write(name) for name in ("One", "Two", "Three"))
    packed = unzip(bulk(viewer, [first, third], do="export"))
    assert sorted(packed) == ["one/SKILL.md", "three/SKILL.md"]
    assert bulk(viewer, [first], do="archive").status_code == 403


def test_copying_needs_the_editor_role_there_and_carries_the_files(editor, outsider):
    skill = editor.write(files={"references/a.md": PackFile(b"a", False)})
    assert bulk(editor, [skill], copy_to="other").status_code == 404
    member = Membership.objects.create(workspace=outsider.workspace, user=editor.user, role="viewer")
    assert bulk(editor, [skill], copy_to="other").status_code == 403
    member.role = "editor"
    member.save()
    assert "Copied 1 skill to Other." in bulk(editor, [skill], copy_to="other").text
    copy = outsider.workspace.skills.get()
    assert (copy.name, copy.body_markdown, copy.files) == (skill.name, skill.body_markdown, skill.files)


def test_a_copy_waits_where_every_change_is_reviewed(editor, outsider, skill):
    Membership.objects.create(workspace=outsider.workspace, user=editor.user, role="editor")
    review_everything(outsider.workspace)
    assert "1 copy waits for a review there." in bulk(editor, [skill], copy_to="other").text
    assert (Proposal.objects.get().workspace, Skill.objects.count()) == (outsider.workspace, 1)


def test_another_workspaces_skill_or_none_is_refused(outsider, skill):
    assert [bulk(outsider, ticked, do="export").status_code for ticked in ([skill], [])] == [400, 400]


def test_an_id_too_large_for_the_database_is_refused(editor):
    assert editor.browser.post(editor.url("bulk"), {"skills": [2**64], "do": "export"}).status_code == 400
