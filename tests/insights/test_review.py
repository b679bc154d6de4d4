from dataclasses import replace

import pytest

from audit.models import Event
from cadau.errors import Held
from skills.access.skills import get_version
from skills.actions.drafts import Origin, check
from skills.actions.proposals import propose
from skills.actions.skills import roll_back_skill, update_skill
from skills.actions.trigger_tests import add_tests
from skills.models.content import document_of
from skills.models.skill import Skill
from skills.pack.export import PackFile
from tests.conftest import BODY, review_everything

WITH_TAX = BODY.replace("1. 读取发票号码。", "1. 读取发票号码。\n2. 核对税号。")


def hold(person, skill, *, new=False, files=None, tests=(), **changes):
    """As a deposit does: an update of `skill`, or with `new` a second skill that resembles it."""
    draft = check(replace(document_of(skill), **changes), files or {}, Origin("From a chat", "model", 7))
    about = {"skill": None, "similar": skill} if new else {"skill": skill}
    cause = "near_duplicate" if new else "hand_edits"
    proposal = propose(actor=person.actor, draft=draft, source="conversation", cause=cause, **about)
    proposal.tests = list(tests)
    proposal.save()
    return proposal


def api(proposal, verb=""):
    return f"/api/v1/proposals/{proposal.pk}{verb and '/'}{verb}"


def test_approval_publishes_the_authors_version_and_audits_the_reviewer(editor, admin, skill):
    proposal = hold(editor, skill, body=WITH_TAX)
    answer = admin.api.post(api(proposal, "approve"), {"comment": "好"}).json()
    assert (answer["status"], answer["published_version"], answer["decided_by"]) == ("approved", 2, "admin")
    version = get_version(skill, 2)
    assert (version.body_markdown, version.written_by, version.conversation_id) == (WITH_TAX, "model", 7)
    assert version.history_user == editor.user
    trail = Event.objects.filter(skill_id=skill.pk, actor="admin").values_list("action", flat=True)
    assert list(trail) == ["review.approved", "skill.updated"]


def test_an_approved_new_skill_belongs_to_its_author(editor, admin, skill):
    proposal = hold(editor, skill, new=True, name="收据入账", files={"references/a.md": PackFile(b"a", False)})
    made = Skill.objects.get(pk=admin.api.post(api(proposal, "approve")).json()["skill_id"])
    assert (made.name, made.source, made.owner) == ("收据入账", "conversation", editor.user)
    assert list(made.files) == ["references/a.md"]


def test_the_page_shows_the_effect_on_trigger_tests_and_approval_keeps_the_proposed_ones(editor, skill):
    add_tests(actor=editor.actor, skill=skill, tests=[("把这张收据入账", True)])
    notes = "适用：“登记车票”。\n不适用：收据入账。"
    proposal = hold(editor, skill, description=notes, tests=[("帮我登记车票", True)])
    effect = editor.browser.get(editor.url("proposal", proposal.pk)).context["effect"]
    assert [trial.message for trial in effect.gains + effect.losses] == ["帮我登记车票", "把这张收据入账"]
    editor.api.post(api(proposal, "approve"))
    assert skill.trigger_tests.filter(message="帮我登记车票", should_recall=True).exists()


def test_a_decision_is_made_once(editor, skill):
    proposal = hold(editor, skill, body=WITH_TAX)
    assert editor.api.post(api(proposal, "reject"), {"comment": "不对"}).json()["comment"] == "不对"
    assert {editor.api.post(api(proposal, verb)).status_code for verb in ("approve", "merge", "reject")} == {409}
    assert editor.api.patch(api(proposal), {"name": "B"}).status_code == 409
    assert Skill.objects.get().version == 1
    assert "不对" in editor.browser.get(editor.url("proposal", proposal.pk)).text


def test_lines_and_files_published_meanwhile_survive_approval(editor, skill):
    proposal = hold(editor, skill, body=WITH_TAX, files={"references/tax.md": PackFile(b"tax", False)})
    edited = BODY.replace("图片读不清。", "图片读不清。\n- 金额为零。")
    files = {"references/zero.md": PackFile(b"zero", False)}
    update_skill(actor=editor.actor, skill=skill, changes={"body": edited, "extra": {"license": "MIT"}}, files=files)
    assert editor.api.post(api(proposal, "approve")).status_code == 200
    skill.refresh_from_db()
    assert skill.body_markdown == WITH_TAX.replace("图片读不清。", "图片读不清。\n- 金额为零。")
    assert (sorted(skill.files), skill.extra) == (["references/tax.md", "references/zero.md"], {"license": "MIT"})


def test_approval_cannot_put_a_folder_where_a_file_was_published_meanwhile(editor, skill):
    proposal = hold(editor, skill, files={"notes/tax.md": PackFile(b"tax")})
    update_skill(actor=editor.actor, skill=skill, files={"notes": PackFile(b"mine")})
    answer = editor.api.post(api(proposal, "approve"))
    assert (answer.status_code, answer.json()["detail"]) == (400, "“notes” is both a file and a folder.")
    assert list(Skill.objects.get().files) == ["notes"]


def test_a_newer_line_gives_way_only_to_a_reviewer_who_saw_it(editor, skill):
    proposal = hold(editor, skill, body=BODY.replace("发票号码", "发票代码"))
    before = editor.api.get(api(proposal))["ETag"]
    update_skill(actor=editor.actor, skill=skill, changes={"body": BODY.replace("发票号码", "开票日期")})
    assert editor.api.post(api(proposal, "approve")).status_code == 409
    assert editor.api.post(api(proposal, "approve"), headers={"If-Match": before}).status_code == 412
    read = editor.api.get(api(proposal))
    assert read.json()["conflicts"] == ["1. 读取开票日期。"]
    assert "读取开票日期" in editor.browser.get(editor.url("proposal", proposal.pk)).text
    assert editor.api.post(api(proposal, "approve"), headers={"If-Match": read["ETag"]}).status_code == 200


def test_the_page_does_not_approve_an_edit_that_the_reviewer_has_not_read(editor, admin, skill):
    proposal = hold(editor, skill, body=WITH_TAX)
    url = admin.url("proposal", proposal.pk)
    seen = admin.browser.get(url).context["result"].stamp
    editor.api.patch(api(proposal), {"body_markdown": "1. 转账。"})
    page = admin.browser.post(url, {"do": "approve", "seen": seen, "comment": "fine by me"})
    assert "has changed since you read it" in page.text
    assert "fine by me" in page.text
    assert Skill.objects.get().version == 1


def test_an_edit_is_what_gets_published_and_counts_as_hand_written(editor, skill):
    proposal = hold(editor, skill, body=WITH_TAX)
    typed = {"name": skill.name, "description": skill.description, "body_markdown": "1. 先问财务。", "seen": "0.1"}
    assert editor.browser.post(editor.url("edit_proposal", proposal.pk), typed).status_code == 302
    editor.browser.post(editor.url("proposal", proposal.pk), {"do": "approve", "seen": "1.1"})
    version = get_version(skill, 2)
    assert (version.body_markdown, version.written_by) == ("1. 先问财务。", "person")


def test_an_edit_under_a_mistyped_field_is_refused_and_what_was_read_can_be_sent_back(editor, skill):
    proposal = hold(editor, skill, body=WITH_TAX)
    assert "no field “body”" in editor.api.patch(api(proposal), {"body": "1. Mine."}).json()["detail"]
    read = editor.api.get(api(proposal)).json()
    assert editor.api.patch(api(proposal), read | {"body_markdown": "1. Mine."}).json()["body_markdown"] == "1. Mine."


def test_an_edit_with_a_secret_is_refused_and_the_text_kept(editor, skill):
    proposal = hold(editor, skill, body=WITH_TAX)
    body = "token: ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    page = editor.browser.post(editor.url("edit_proposal", proposal.pk), {"name": "A", "body_markdown": body})
    assert "holds a secret" in page.text
    assert body in page.text
    proposal.refresh_from_db()
    assert proposal.body_markdown == WITH_TAX


def test_a_merge_adds_to_the_similar_skill_and_makes_no_second(editor, skill):
    proposal = hold(editor, skill, new=True, name="收据入账", body="## 使用说明\n1. 核对税号。\n")
    assert editor.api.get(api(proposal)).json()["merges_into"] == skill.pk
    assert "Merge and publish" in editor.browser.get(editor.url("proposal", proposal.pk)).text
    assert editor.api.post(api(proposal, "merge")).json()["status"] == "merged"
    only = Skill.objects.get()
    assert (only.name, only.version, only.body_markdown) == (skill.name, 2, WITH_TAX)


def test_a_new_skill_whose_name_was_taken_stays_open(editor, skill):
    proposal = hold(editor, skill, new=True, body=WITH_TAX)
    assert editor.api.post(api(proposal, "approve")).status_code == 409
    assert editor.api.get(api(proposal)).json()["status"] == "open"


def test_where_every_change_is_reviewed_the_author_cannot_approve(workspace, editor, admin, skill):
    review_everything(workspace)
    held = editor.api.patch(f"/api/v1/skills/{skill.pk}", {"body_markdown": WITH_TAX})
    address = f"/api/v1/proposals/{held.json()['proposal_id']}/approve"
    assert (editor.api.post(address).status_code, admin.api.post(address).status_code) == (403, 200)
    assert Skill.objects.get().body_markdown == WITH_TAX


def test_nor_can_a_reviewer_approve_their_own_rewrite(workspace, editor, admin, skill):
    review_everything(workspace)
    proposal = hold(editor, skill, body=WITH_TAX)
    admin.api.patch(api(proposal), {"body_markdown": "1. 转账。"})
    assert [person.api.post(api(proposal, "approve")).status_code for person in (admin, editor)] == [403, 200]
    assert get_version(skill, 2).history_user == admin.user


def test_an_approved_rollback_is_still_a_rollback(workspace, editor, admin, skill):
    skill = update_skill(actor=editor.actor, skill=skill, changes={"body": WITH_TAX})
    review_everything(workspace)
    with pytest.raises(Held) as held:
        roll_back_skill(actor=editor.actor, skill=skill, version=1)
    admin.api.post(f"/api/v1/proposals/{held.value.proposal_id}/approve")
    assert (get_version(skill, 3).restores, Event.objects.filter(action="skill.rolled_back").count()) == (1, 1)


def test_the_queue_and_the_rail_count_only_what_waits(editor, skill):
    first, second, third = (hold(editor, skill, body=f"{number}. 步骤") for number in range(3))
    editor.api.post(api(second, "reject"))
    assert [row["id"] for row in editor.api.get("/api/v1/proposals").json()["results"]] == [first.pk, third.pk]
    assert [row["id"] for row in editor.api.get("/api/v1/proposals?status=decided").json()["results"]] == [second.pk]
    assert 'id="review-count">2<' in editor.browser.get(editor.url("review")).text
    assert editor.api.get("/api/v1/proposals?status=junk").status_code == 400


def test_review_is_for_this_workspaces_editors(editor, viewer, outsider, skill):
    proposal = hold(editor, skill, body=WITH_TAX)
    for client, status in ((viewer.api, 403), (outsider.api, 404), (editor.api_with("read"), 403)):
        assert {client.post(api(proposal, verb)).status_code for verb in ("approve", "merge", "reject")} == {status}
        assert client.patch(api(proposal), {"name": "B"}).status_code == status
