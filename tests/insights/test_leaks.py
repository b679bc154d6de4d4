import json
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cadau.errors import Invalid
from skills.pack.leaks import Leak
from skills.pack.text import excerpt

VALUE = 'Zq7/口令"x9+Lm 4Tw'


@pytest.mark.parametrize(
    "written",
    [VALUE, VALUE.lower(), quote(VALUE), quote_plus(VALUE), json.dumps(VALUE)[1:-1], excerpt(VALUE, 12)],
)
def test_each_spelling_is_found(written):
    assert Leak(f" {VALUE}\n").out_of_text(f"a {written} b") == "a [purged] b"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("value", [VALUE, "hunter2-2030", "first 1\nsecond 2"])
def test_a_text_file_keeps_its_encoding(encoding, value):
    text = "\ufeff" * encoding.startswith("utf-16") + "口令：{}。\r\n"
    data = text.format(value.replace("\n", "\r\n")).encode(encoding)
    assert Leak(value).out_of_file(data) == text.format("[purged]").encode(encoding)


def test_a_binary_file_keeps_its_length():
    assert Leak("hunter2-2030").out_of_file(b"\x89PNG\0hunter2-2030\xff") == b"\x89PNG\0************\xff"


def test_keys_and_numbers_in_json_are_purged_and_the_rest_keeps_its_type():
    before = {"pin": 13800138000, "13800138000": [None, True, 1.5]}
    assert Leak("13800138000").out_of_json(before) == {"pin": "[purged]", "[purged]": [None, True, 1.5]}


@pytest.mark.parametrize("value", ["", "abc1234", "function", "assistant", "[purged]", "a\0b12345678", "1" * 10_001])
def test_a_value_that_would_match_ordinary_text_is_refused(value):
    with pytest.raises(Invalid):
        Leak(value)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.text('aZ9-_/\\"+ %&é口令😀', min_size=6, max_size=20), st.text('bcd \n"文', max_size=10))
def test_json_inside_text_stays_json_and_loses_only_the_value(middle, around):
    value = f"1{middle}7"
    for ascii_only in (True, False):
        stored = json.dumps({"k": around + value + around}, ensure_ascii=ascii_only)
        assert json.loads(Leak(value).out_of_text(stored)) == {"k": f"{around}[purged]{around}"}
