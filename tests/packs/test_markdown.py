import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skills.pack.sections import split_sections
from skills.pack.thinking import strip_thinking


@pytest.mark.parametrize(
    "text",
    [
        "<think>hmm</think>\n\nAnswer",
        "<Thinking>\n```\nan open fence\n</Thinking>Answer",
        "<redacted_thinking>x</redacted_thinking><think>y</think>Answer",
        '<details type="reasoning" done="true">\n<summary>3 s</summary>\n> hmm\n</details>\nAnswer',
        "[THINK]hmm[/THINK]Answer",
        "◁think▷hmm◁/think▷Answer",
        "no opening tag\n</think>\nAnswer",
        "Answer\n<think>cut off",
    ],
)
def test_thinking_is_removed(text):
    assert strip_thinking(text).strip() == "Answer"


@pytest.mark.parametrize(
    "text",
    [
        "Cut from `<think>` to `</think>`.",
        "```\n<think>sample</think>\n```",
        "1. Like this:\n   ~~~\n   <think>sample</think>\n   ~~~",
        "Models open with a <think> tag.",
        "Stop at the </think> tag.",
        "<details><summary>More</summary>text</details>",
    ],
)
def test_a_mention_of_thinking_stays(text):
    assert strip_thinking(text) == text


def test_sections_start_at_headings_outside_code():
    body = "Intro\n## 1. 使用说明\n````\n```\n## not one\n````\n### deeper\n## Done when: ##\n## C#\n"
    found = [(section.title, section.kind, section.line) for section in split_sections(body)]
    assert found == [("", None, 1), ("1. 使用说明", "instructions", 2), ("Done when:", "done", 8), ("C#", None, 9)]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["## ", "a", "\n", "\r\n", "```", "~~~", " ", "#"])).map("".join))
def test_sections_join_back_into_the_body(body):
    assert "".join(section.text for section in split_sections(body)) == body
