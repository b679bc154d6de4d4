import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skills.recall import refit
from skills.recall.cards import Card
from skills.recall.labelled import load_sets, measure
from skills.recall.passages import best_passages
from skills.recall.ranker import Scope, rank
from skills.recall.search import search
from skills.recall.text import highlight, terms
from skills.recall.weights import shipped
from tests.recall.helpers import INVOICES, REFUNDS, index_of, recalled

SETS = Path(__file__).with_name("sets")
CHECKS = [("检查清单", "适用：用户要按检查清单逐项核对。"), ("数据查询", "适用：用户要查询业务数据。")]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("帮我识别发票", [1]),
        ("這幾張收據幫我入賬", [1]),
        ("把 invoice.pdf 这张发票入账", [1]),
        ("Please refund order 1182", [2]),
        ("ＲＥＦＵＮＤＩＮＧ these orders now", [2]),
        ("先识别发票, then refund this order", [1, 2]),
        ("今天天气怎么样", []),
        ("hello, can you help me?", []),
        ("call my mother", []),
        ("the payment terminal in our canteen is broken", []),
        ("？！…", []),
    ],
)
def test_a_small_workspace_recalls_what_fits_and_nothing_else(message, expected):
    assert sorted(recalled(index_of(INVOICES, REFUNDS), message)) == expected


@pytest.mark.parametrize("phrase_mode", [False, True])
def test_a_shared_general_verb_recalls_nothing(phrase_mode):
    assert recalled(index_of(*CHECKS), "检查错误", phrase_mode=phrase_mode) == []
    assert recalled(index_of(*CHECKS), "过一遍检查清单", phrase_mode=phrase_mode) == [1]


@pytest.mark.parametrize(
    ("message", "expected"), [("收据并不多", [1]), ("收据入账", []), ("明天天气", [3]), ("a refund", [2])]
)
def test_phrase_mode_needs_three_characters_a_short_name_or_a_content_word(message, expected):
    index = index_of(("记账", "适用：上传收据并要求入账。"), REFUNDS, ("天气", "适用：问气温。"))
    assert recalled(index, message, phrase_mode=True) == expected


def test_a_whole_excluded_scene_vetoes_and_part_of_one_does_not():
    index = index_of(INVOICES, REFUNDS)
    assert recalled(index, "Refund this order under our refund policies") == []
    assert recalled(index, "Refund this order, the parcel was lost") == [2]


def test_the_longer_trigger_phrase_wins():
    index = index_of(("取消", "适用：“取消会议”。"), ("退订", "适用：“取消会议室预订”。"))
    assert recalled(index, "取消会议室预订")[0] == 2


def test_each_request_of_a_message_gets_its_skill():
    index = index_of(INVOICES, REFUNDS)
    assert sorted(recalled(index, "把这些收据汇总入账，然后 refund order 7 for the customer")) == [1, 2]


def test_a_general_verb_counts_with_a_rare_word_of_the_body():
    index = index_of(("Code review", "Review a pull request for bugs.", "1. Read the diff.\n2. List the bugs."))
    assert (recalled(index, "review this diff"), recalled(index, "review my essay")) == ([1], [])


def test_at_most_three_are_recalled():
    assert len(recalled(index_of(*[(f"记账{n}", INVOICES[1]) for n in range(6)]), "识别发票")) == 3


@pytest.mark.parametrize("layout", ["{request}\n{paste}", "{paste}\n{request}"])
def test_a_long_paste_does_not_drown_the_request(layout):
    paste = " ".join(f"Lighthouse {n} keeps gulls, kelp and granite under wintry skies." for n in range(2000))
    message = layout.format(request="The customer needs a refund on order 7", paste=paste)
    assert recalled(index_of(INVOICES, REFUNDS), message) == [2]


def test_an_agents_choice_of_skills_limits_recall():
    assert recalled(index_of(INVOICES, REFUNDS), "/s1 识别发票", only=[2]) == []


@given(
    st.lists(st.tuples(st.integers(1, 3), st.sampled_from([INVOICES, REFUNDS, (*CHECKS[0], ""), None])), max_size=12)
)
def test_an_index_that_was_changed_answers_as_one_built_afresh(changes):
    changed, fresh = index_of(), index_of()
    for index, steps in ((changed, changes), (fresh, dict(changes).items())):
        for skill_id, skill in steps:
            if skill:
                index.put(Card(skill_id, f"s{skill_id}", *skill[:2]), skill[2])
            else:
                index.remove(skill_id)
    for message in ("收据汇总", "refund the payment", "核对清单"):
        first, second = ({c.id: c.chance for c in rank(index, message, Scope())} for index in (changed, fresh))
        assert first == pytest.approx(second)


@given(st.text(), st.text(), st.text())
def test_any_text_can_be_indexed_recalled_and_highlighted(name, notes, message):
    index = index_of((name, notes, notes), INVOICES)
    assert all(0 <= candidate.chance <= 1 for candidate in rank(index, message + notes, Scope()))
    assert "".join(piece for piece, _ in highlight(message, set(terms(message)))) == message
    assert set(search(index, message)) <= {1, 2}


@pytest.mark.parametrize(
    ("query", "expected"),
    [("識別發票", [1]), ("票", [1]), ("refunds", [2]), ("refu", [2]), ("endpoint", [2]), ("发票 refund", [])],
)
def test_search_needs_every_word_in_any_script_or_form(query, expected):
    assert search(index_of(INVOICES, REFUNDS), query) == expected


def test_passages_are_ranked_by_their_telling_words():
    passages = ["The office opens at nine.", "差旅报销上限是 500 元。", "报销要在月底前提交。"]
    assert best_passages("差旅能报销多少", passages, 5) == [1, 2]


@pytest.mark.parametrize("labelled", load_sets(SETS), ids=lambda labelled: labelled.name)
def test_the_shipped_weights_serve_everyday_office_skills(labelled):
    figures = measure(labelled, shipped(), meaning=False)
    assert min(figures.turn_accuracy, figures.small_accuracy) >= 78
    assert min(figures.precision, figures.foreign_spared) >= 85


def test_refitting_gives_the_weights_that_the_ranker_reads(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(refit, "FILE", tmp_path / "weights.json")
    refit.main([str(SETS), "--write"])
    words = json.loads(refit.FILE.read_text())["words"]
    assert words["chance"].keys() == shipped()["words"].chance.keys()
    left_out = capsys.readouterr().out.splitlines()[-1].partition("|")[2]
    assert float(left_out.split()[0]) > 70
