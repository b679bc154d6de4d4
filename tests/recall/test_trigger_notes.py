import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skills.pack.trigger_notes import split_notes


def test_the_two_labelled_lines_come_apart_without_their_labels():
    notes = split_notes("适用：“识别发票”“发票入账”；用户上传收据。\n不适用：开具发票、纯文字闲聊。")
    assert notes.applicable == "“识别发票”“发票入账”；用户上传收据。"
    assert notes.not_applicable == "开具发票、纯文字闲聊。"
    assert notes.phrases == ("识别发票", "发票入账")
    assert notes.exclusions == ("开具发票", "纯文字闲聊")


@pytest.mark.parametrize(
    ("description", "exclusions"),
    [
        ("Applicable: Edits PDFs.\nNot applicable: cancelling a room, parking.", ("cancelling a room", "parking")),
        ("Edits PDFs. Not for scanned images.", ("scanned images",)),
        ("Edits PDFs; not for scanned images (use ocr).", ("scanned images",)),
        ("Edits PDFs. Do NOT use for spreadsheets — that belongs to xlsx. Works offline.", ("spreadsheets",)),
        ("Edits PDFs. Do not trigger when the user wants a summary.", ("wants a summary",)),
        ("Edits PDFs. For slide decks, use pptx.", ("slide decks",)),
        ("Edits PDFs. Use pptx instead for slide decks.", ("slide decks",)),
        ("Edits PDFs. If you need slide decks, use pptx instead.", ("you need slide decks",)),
        ("Edits PDFs. Skip when the file is encrypted.", ("the file is encrypted",)),
        ("Edits PDFs. Don't use to sign or encrypt a file.", ("sign a file", "encrypt a file")),
        ("Edits PDFs. Do not use for scanned\nimages or slide decks.", ("scanned images", "slide decks")),
        (
            "Edits PDFs.\n**Not for:**\n- scanned images\n- slide decks\nUse when asked.",
            ("scanned images", "slide decks"),
        ),
        ("整理日程。不适用于新建或删除日程的场景。触发词：“看日程”。", ("新建日程", "删除日程")),
        ("整理日程。**不适用场景**： - 订机票； - 订酒店。", ("订机票", "订酒店")),
        ("整理日程。请勿将其用于订机票（请使用 flights）。", ("订机票",)),
        ("整理日程，不负责订机票。", ("订机票",)),
        ("整理日程。如需订机票，请改用 flights。", ("订机票",)),
        ("適用：整理日程。不適用：訂機票。", ("訂機票",)),
        ("不适用：订机票 适用：整理日程", ("订机票",)),
    ],
)
def test_exclusions_are_read_as_people_phrase_them(description, exclusions):
    notes = split_notes(description)
    assert notes.exclusions == exclusions
    assert "Edits PDFs" in notes.applicable or "整理日程" in notes.applicable


@pytest.mark.parametrize(
    "description",
    [
        "无需登录即可查询，不仅支持网页，也用于故障排除：超时、断连。",
        "Use for charts, even if they don't ask for one.",
        'Use when the user says "this is not for me" or "不适用于我".',
        "For best results, use a recent browser.",
        "For any PDF task, use this skill.",
        "Use this instead of curl when fetching pages.",
    ],
)
def test_look_alikes_exclude_nothing(description):
    notes = split_notes(description)
    assert (notes.applicable, notes.not_applicable, notes.exclusions) == (description, "", ())


def test_what_follows_an_exclusion_is_applicable_again():
    notes = split_notes('管理注意力。不适用于已有好习惯的人。关键触发信号："时间都去哪了"。')
    assert notes.phrases == ("时间都去哪了",)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*'“”"()。.,\n -:或', "不适用", "适用：", "Not for ", "For x", "use y", "发票", " or "]))
)
def test_any_text_splits_and_invents_no_character(pieces):
    description = "".join(pieces)
    notes = split_notes(description)
    assert set(notes.applicable + notes.not_applicable) <= set(description + "\n")
    assert all(notes.exclusions)
