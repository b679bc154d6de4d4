"""Updates that lose nothing."""

from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from conversations.actions.conversations import create_conversation
from conversations.actions.deposits import start_deposit
from conversations.models.deposit import Deposit
from conversations.transcripts.messages import normalise
from skills.actions.skills import update_skill
from skills.actions.state import archive_skill
from skills.pack.document import Document, parse
from skills.pack.merge import fold, line_key, lost_lines, merge_documents, replace_sections
from tests.deposit.talk import WRITTEN, draft_of, shell, talk, user

BODY = (
    "Intro.\n\n## Instructions\n1. Mix.\n2. Bake.\n\n## Notes  \n\n\n* odd   spacing \n\n## Done when\n- It is brown.\n"
)
BASE = Document("Bake", "Applicable: baking.", BODY)


def edited(old, new):
    return replace(BASE, body=BODY.replace(old, new))


def test_a_section_that_the_draft_leaves_out_or_only_respaces_stays_byte_for_byte():
    draft = "## Notes\n- odd spacing\n\n## Done when\n- It sounds hollow.\n"

    assert replace_sections(BODY, draft) == BODY.replace("It is brown", "It sounds hollow")


def test_changes_to_neighbouring_lines_both_survive():
    merged = merge_documents(BASE, edited("1. Mix.", "1. Sift.\n2. Mix."), edited("Bake.", "Bake well."))

    assert (merged.document, merged.conflicts) == (edited("1. Mix.\n2. Bake.", "1. Sift.\n2. Mix.\n3. Bake well."), [])


@pytest.mark.parametrize(("old", "new"), [("\nheat:", "\n  heat:"), ("- Cool.", "1. Cool.")])
def test_a_change_of_indent_or_list_mark_alone_survives_from_either_side(old, new):
    base = replace(BASE, body="Mix.\n\n```yaml\noven:\nheat: 200\n```\n\n- Cool.\n")
    respaced, reworded = (replace(base, body=base.body.replace(*change)) for change in [(old, new), ("Mix", "Stir")])

    for current, draft in [(respaced, reworded), (reworded, respaced)]:
        merged = merge_documents(base, current, draft)
        assert (merged.document.body, merged.conflicts) == (respaced.body.replace("Mix", "Stir"), [])


@pytest.mark.parametrize("titles", ["NABC", "ANBC", "ANC", "CAB", "BNAC"])
def test_a_section_that_either_side_added_renamed_or_moved_keeps_its_place(titles):
    def written(titles, last="Text."):
        return replace(BASE, body="".join(f"## {title}\n{last if title == 'C' else 'Text.'}\n\n" for title in titles))

    base, rearranged, reworded = written("ABC"), written(titles), written("ABC", "Other text.")

    for current, draft in [(rearranged, reworded), (reworded, rearranged)]:
        assert merge_documents(base, current, draft).document == written(titles, "Other text.")


def test_a_permission_that_either_side_took_away_stays_away():
    sides = (["a", "b", "c"], ["b", "c", "theirs"], ["a", "c", "ours"])

    merged = merge_documents(*(replace(BASE, permissions={"tools": tools}) for tools in sides))

    assert merged.document.permissions == {"tools": ["c", "theirs", "ours"]}


@pytest.mark.parametrize(
    ("current", "draft", "name", "conflicts"),
    [("Fry", "Bake", "Fry", []), ("Bake", "Steam", "Steam", []), ("Fry", "Steam", "Steam", ["Fry"])],
)
def test_a_new_name_survives_and_two_are_a_conflict(current, draft, name, conflicts):
    merged = merge_documents(BASE, replace(BASE, name=current), replace(BASE, name=draft))

    assert (merged.document.name, merged.conflicts) == (name, conflicts)


def test_changes_to_one_line_are_a_conflict():
    assert merge_documents(BASE, edited("Bake.", "Fry."), edited("Bake.", "Steam.")).conflicts == ["2. Fry."]


@pytest.mark.parametrize(
    ("said", "old", "new"),
    [
        ("Update the skill: the limit is 55 sacks now.", "Above 40", "Above 55"),
        ("Add to the skill that rye needs 2 days.", "first.\n", "first.\n\n### Rules\n\n- Rye needs 2 days.\n"),
        ("更新技能：40 改成 55。", "Above 40", "Above 55"),
        ("It moved. Use https://mill.example.com/v3/purchases instead.", "/v2/", "/v3/"),
        (
            "Remove the owner's approval step from the skill.",
            "2. Above 40 sacks, get the owner's approval first.\n",
            "",
        ),
    ],
)
def test_with_no_model_an_update_changes_only_what_was_said(said, old, new):
    current = parse(WRITTEN)

    assert draft_of(user(said), current=current).document.body == current.body.replace(old, new)


def test_a_new_step_goes_before_the_closing_one():
    current = draft_of(user("Reorder the flour"), shell("order flour", "placed")).document

    body = draft_of(user("Log it too"), shell("ledger add", "ok"), current=current).document.body

    assert "2. Run `order flour`.\n3. Run `ledger add`.\n4. Tell the user the outcome." in body


LINES = [
    "- Above 40 sacks, ask the owner.",
    "- Never order on a Sunday.",
    "1. Send it to https://mill.example.com/v2/purchases.",
    "2. Email the receipt to the accountant.",
    "超过 40 袋要先问老板。",
    "```\norder --sacks 40\n```",
    "| sacks | 40 |",
    "## Instructions",
    "## Done when",
    "## Notes",
    "",
]
SAID = [
    "The limit is 60 sacks now, not 40.",
    "Stop using https://mill.example.com/v2/purchases.",
    "Remove the receipt step from the skill.",
    "Always order on a Sunday.",
    "Always ask for delivery before noon.",
]
bodies = st.lists(st.sampled_from(LINES), min_size=1, max_size=8).map(
    lambda lines: "\n".join(["Flour.", *lines]) + "\n"
)


@given(bodies, bodies)
def test_folding_removes_nothing_and_leaves_nothing_out(first, second):
    folded = fold(Document("", "", first), Document("", "", second)).body

    assert lost_lines(first, folded) == []
    assert {line_key(line) for line in second.split("\n") if "##" not in line} <= set(map(line_key, folded.split("\n")))


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(bodies, st.sampled_from(SAID), st.none() | bodies, st.none() | bodies)
def test_no_update_drops_a_hand_written_line_without_review(
    editor, run_jobs, monkeypatch, body, said, reply, meanwhile
):
    skill = editor.write("Reorder flour", body=body)
    by_hand = [skill.body_markdown]

    def model(_messages):
        if meanwhile and len(by_hand) == 1:
            by_hand.append(update_skill(actor=editor.actor, skill=skill, changes={"body": meanwhile}).body_markdown)
        return f"---\nname: Flour\ndescription: Flour.\n---\n{reply}" if reply else "No."

    monkeypatch.setattr("conversations.actions.publishing.model_for", lambda *_, **__: model)
    messages = normalise(talk(user("Reorder the flour"), shell("order --sacks 12", "placed"), user(said)))
    conversation = create_conversation(actor=editor.actor, messages=messages)
    job = start_deposit(actor=editor.actor, conversation=conversation, skill=skill)
    run_jobs()

    skill.refresh_from_db()
    archive_skill(actor=editor.actor, skill=skill)
    assert Deposit.objects.get(pk=job.pk).outcome in ("published", "held", "unchanged")
    assert lost_lines(by_hand[-1], skill.body_markdown) == []
