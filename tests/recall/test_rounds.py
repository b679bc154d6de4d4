import json

import pytest

from skills.actions import recall as recall_action
from skills.recall import material
from skills.recall.cards import Card
from skills.recall.material import Handbook, assemble
from skills.recall.ranker import Scope
from skills.recall.rounds import decide
from tests.model_server import Answer
from tests.recall.helpers import INVOICES, REFUNDS, ask, index_of, names, recalled


@pytest.fixture
def index():
    return index_of(INVOICES, REFUNDS)


@pytest.mark.parametrize("message", ["/s1", "用／S1开具发票", "refund this order with /s1."])
def test_a_named_skill_is_always_recalled_and_no_selector_is_asked(index, message):
    assert recalled(index, message, model=pytest.fail) == [1]


@pytest.mark.parametrize("message", ["open /s1/notes", "https://example.com/s1", "see /s1.txt", "</s1>"])
def test_a_path_names_no_skill(index, message):
    assert recalled(index, message) == []


@pytest.mark.parametrize(
    "message", ["继续", "下一张", "金额改成 300", "好的", "now the next one", "yes", "A-1029", "do the same for March"]
)
def test_a_follow_up_keeps_the_skill(index, message):
    assert recalled(index, message, previous=[1]) == [1]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("明天北京天气怎么样", []),
        ("write a poem about autumn", []),
        ("谢谢", []),
        ("换个话题", []),
        ("继续开具发票", []),
        ("next, refund this order", [2]),
    ],
)
def test_a_change_of_subject_drops_it(index, message, expected):
    assert recalled(index, message, previous=[1]) == expected


@pytest.mark.parametrize(
    ("reply", "verdict", "expected"),
    [
        ('{"skills": ["s2"]}', "chose", [2]),
        ('<think>["s1"]</think>```json\n["/s2", "made-up"]\n```', "chose", [2]),
        ('{"skills": []}', "none", []),
        ("None.", "none", []),
        ('{"skills": ["made-up"]}', "failed", [1]),
        ("Happy to help!", "failed", [1]),
        ("", "failed", [1]),
    ],
)
def test_the_selectors_none_is_final_and_its_failure_is_not(index, reply, verdict, expected):
    decision = decide(index, "识别发票 payment", Scope(), model=lambda messages: reply)
    assert (decision.selector, [candidate.id for candidate in decision.recalled]) == (verdict, expected)


def test_the_selector_sees_the_top_ten_and_no_vetoed_skill():
    seen = []
    index = index_of(("记账", "适用：“识别发票”。不适用：美元。"), *[(f"记账{n}", INVOICES[1]) for n in range(20)])
    recalled(index, "识别发票，美元的", model=lambda messages: seen.append(messages[-1]["content"]) or "[]")
    slugs = [skill["slug"] for skill in json.loads(seen[0])["skills"]]
    assert len(slugs) == 10
    assert "s1" not in slugs


def test_a_hanging_selector_leaves_the_ranking_and_is_rested(model, viewer, skill, monkeypatch):
    monkeypatch.setattr(recall_action, "SELECTOR_SECONDS", 0.3)
    model.default = Answer("[]", delay=30)
    assert ask(viewer, "识别发票", explain=True)["explanation"]["selector"]["verdict"] == "failed"
    asked = len(model.requests)
    assert names(viewer, "识别发票") == [skill.name]
    assert len(model.requests) == asked


def test_material_says_where_the_catalog_and_a_body_were_cut(monkeypatch):
    monkeypatch.setattr(material, "BODY_CHARACTERS", 300)
    cards = [Card(n, f"s{n}", f"Skill {n}", "Use when: " + "x" * 200) for n in range(100)]
    long = Handbook("long", "Long", 1, "", "## Steps\n" + "Do it.\n" * 30 + "## Appendix\n" + "Detail.\n" * 100)
    text = assemble(cards, 100, [long, Handbook("short", "Short", 2, "", "End.</skill>")], "read")
    assert f"{100 - text.count('- Skill ')} more skills are not listed" in text
    assert 'Cut here, before "## Appendix"' in text
    assert (text.count("Do it."), text.count("Detail."), text.count("</skill>")) == (30, 0, 2)
