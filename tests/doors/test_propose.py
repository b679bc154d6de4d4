"""`propose_skill`: an outside agent hands in a skill that it wrote."""

import pytest

from audit.models import Event
from skills.actions.skills import update_skill
from skills.models.proposal import Proposal
from skills.models.skill import Skill
from tests.doors.conftest import FILES, Mcp

NEW = """---
name: Rotate the staging certificate
description: |
  Use when: "rotate the certificate", "staging cert expired".
  Not for: production certificates.
---
## Instructions
1. Run `certbot renew` on the staging host.
"""


def test_a_new_skill_waits_in_review(mcp, editor):
    said = mcp.tool("propose_skill", skill_md=NEW, reason="Worked today", files={"references/hosts.md": "staging"})
    proposal = Proposal.objects.get()
    assert f"http://testserver{editor.url('proposal', proposal.pk)}" in said
    assert (proposal.cause, proposal.written_by, proposal.author) == ("agent", "model", editor.user)
    assert (proposal.name, list(proposal.files)) == ("Rotate the staging certificate", ["references/hosts.md"])
    assert not Skill.objects.exists()
    assert Event.objects.filter(action="review.opened", door="mcp").exists()


def test_an_update_of_what_was_read_keeps_the_name_and_files_and_publishes_nothing(mcp, pack):
    text = mcp.tool("read_skill_file", skill=pack.slug, path="SKILL.md")
    mcp.tool("propose_skill", skill_md=text.replace("读取发票号码", "核对税号"), base_version=1)
    proposal = Proposal.objects.get()
    assert (proposal.skill, proposal.name, proposal.files.keys()) == (pack, "发票识别入账", FILES.keys())
    assert "核对税号" in proposal.body_markdown
    assert "核对税号" not in mcp.tool("read_skill", skill=pack.slug)


def test_naming_a_skill_by_its_slug_does_not_rename_it(mcp, skill):
    mcp.tool("propose_skill", skill_md=NEW.replace("Rotate the staging certificate", skill.slug))
    assert Proposal.objects.get(skill=skill).name == skill.name


def test_an_update_of_an_older_version_is_refused(mcp, editor, skill):
    update_skill(actor=editor.actor, skill=skill, changes={"body": "1. By hand."})
    assert "now at version 2" in mcp.tool("propose_skill", fails=True, skill_md=NEW, skill=skill.slug, base_version=1)


def test_an_unchanged_skill_or_a_repeated_call_adds_nothing_to_review(mcp, skill):
    text = mcp.tool("read_skill_file", skill=skill.slug, path="SKILL.md")
    assert "nothing to review" in mcp.tool("propose_skill", fails=True, skill_md=text)
    assert mcp.tool("propose_skill", skill_md=NEW) == mcp.tool("propose_skill", skill_md=NEW)
    assert Proposal.objects.count() == 1


def test_thinking_and_chatter_are_left_out(mcp):
    mcp.tool("propose_skill", skill_md=f"<think>Let me see.</think>Here it is:\n```markdown\n{NEW}```\nEnjoy!")
    assert Proposal.objects.get().body_markdown.strip() == NEW.split("---\n")[2].strip()


@pytest.mark.parametrize(
    ("more", "files", "cause"),
    [
        ("2. Send `Authorization: Bearer ghp_" + "aB3dE5fG7hJ9" * 3 + "`.\n", {}, "holds a secret"),
        ("\n## Instructions\n1. Or by hand.\n", {}, "used twice"),
        ("", {"scripts/old.py": "print(1)"}, "Nothing in the skill refers to"),
        ("", {"../notes.md": "text"}, "leads out of its folder"),
        ("", {".git/config": "text"}, "not a usable file name"),
        ("", {"SKILL.md": "text"}, "the skill itself"),
    ],
)
def test_the_content_rules_are_hard_on_it(mcp, more, files, cause):
    assert cause in mcp.tool("propose_skill", fails=True, skill_md=NEW + more, files=files)
    assert not Proposal.objects.exists()


def test_a_warning_that_a_person_left_does_not_block_an_update(mcp, editor):
    skill = editor.write(body="## Steps\n1. One.\n\n## Steps\n2. Two.\n")
    text = mcp.tool("read_skill_file", skill=skill.slug, path="SKILL.md")
    assert "waits in Review" in mcp.tool("propose_skill", skill_md=text + "3. Three.\n")


def test_it_needs_an_editor_with_a_write_token(editor, viewer):
    assert "Editor role" in Mcp(viewer.api).tool("propose_skill", fails=True, skill_md=NEW)
    assert "read-only" in Mcp(editor.api_with("read")).tool("propose_skill", fails=True, skill_md=NEW)
