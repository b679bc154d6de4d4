"""A model's private thinking, in the tags that models and chat tools wrap it in."""

import re
from collections.abc import Iterator

from skills.pack.code import INLINE_CODE, fenced_spans

_NAMES = (
    r"(?:\w{1,12}:|redacted_|ant|inner_|internal_|chain_of_)?"
    r"(?:(?:think|thinking|thoughts?|reasoning)(?:_process|_content)?|reflection|scratchpad|monologue"
    r"|(?:思考|推理)(?:过程)?)"
)
# Every branch starts with a literal, which lets `re` skip ahead.
TAG = re.compile(
    rf"""
      <(?P<name>{_NAMES})(?:\s[^<>\n]{{0,200}})?(?<!/)>
    | <(?P<details>details)\s[^<>]{{0,200}}?type=\\?["']reasoning[^<>]{{0,200}}>
    | <(?P<folded>details)(?:\ open)?>\s{{0,8}}<summary>\W{{0,4}}
      (?:thinking|thought\ (?:for|process)|思考过程|已?深度思考)
    | <\|START_THINKING\|> | <\|channel>thought
    | </{_NAMES}\s{{0,8}}>
    | ◁/?think▷ | \[/?(?-i:THINK)\] | <\|(?:begin|end)_of_thought\|> | <\|channel\|>analysis<\|message\|>
    | 【/思考】 | 【思考】(?=[^【]{{0,8000}}+【/思考】)  # With no end, it is a heading in a lesson.
    """,
    re.IGNORECASE | re.VERBOSE,
)
CLOSERS = {
    "◁think▷": "◁/think▷",
    "【思考】": "【/思考】",
    "<|start_thinking|>": "<|END_THINKING|>",
    "<|channel>thought": "<channel|>",
    "[think]": "[/THINK]",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|channel|>analysis<|message|>": "<|end|>",
}
# With no tags, thinking opens the reply: as Ollama prints it, in a fence of its own, before an action, or quoted.
OPENING = re.compile(
    r"\s*+(?:Thinking\.\.\.\n.*?\.\.\.done thinking\.|```(?:think|thinking|thought|reasoning)\n.*?(?:\n```|\Z)"
    r"|Thought: .*?(?=\n(?:Action|Final Answer):)"
    r"|(?:> ?)?[*_]{0,2}(?:Thinking|Reasoning|思考中|思考过程)[.…:：*_]{0,6}+\n++(?:>[^\n]*+\n?)++)",
    re.DOTALL,
)
BLANKS = re.compile(r"\s*")
LINE_REACH = 500


def strip_thinking(text: str) -> str:
    """The text without thinking. A tag that is only mentioned, or shown in code, stays."""
    parts, done = [], 0
    for start, end in thinking_spans(text):
        parts.append(text[done:start])
        starts_line = start == done or text[start - 1] == "\n"
        done = BLANKS.match(text, end).end() if starts_line else end  # type: ignore[union-attr]
    return "".join([*parts, text[done:]])


def thinking_spans(text: str) -> Iterator[tuple[int, int]]:
    done = position = 0
    if opening := OPENING.match(text):
        yield opening.span()
        done = position = opening.end()
    fences, fence = fenced_spans(text, done), (0, 0)
    never_closed: set[str] = set()
    while tag := TAG.search(text, position):
        position = tag.end()
        while fence[1] <= tag.start():
            fence = next(fences, (len(text), len(text)))
        if fence[0] <= tag.start() or _in_inline_code(text, tag, done):
            continue
        if not (tag["name"] or tag["details"] or tag["folded"] or tag[0].lower() in CLOSERS):
            # Some servers put the opening tag in the prompt, so the reply starts in mid-thought.
            if done or _is_mention(text, tag):
                continue
            start, end = 0, tag.end()
        elif (end := _block_end(text, tag, never_closed)) > 0:
            start = tag.start()
        elif not (before := _line_before(text, tag, done)).strip() or before.endswith(tuple(".!?。！？")):
            start, end = tag.start(), len(text)
        else:
            continue
        yield start, end
        done = position = end
        if fence[0] < end:  # A fence opened in the thinking ends with it.
            fences, fence = fenced_spans(text, end), (0, 0)


def _block_end(text: str, tag: re.Match[str], never_closed: set[str]) -> int:
    name = (tag["name"] or tag["details"] or tag["folded"] or "").lower()
    closer = rf"</{re.escape(name)}\s{{0,8}}>" if name else re.escape(CLOSERS[tag[0].lower()])
    if closer not in never_closed and (found := re.compile(closer, re.IGNORECASE).search(text, tag.end())):
        return found.end()
    never_closed.add(closer)
    return 0


def _line_before(text: str, tag: re.Match[str], floor: int) -> str:
    return text[max(floor, tag.start() - LINE_REACH) : tag.start()].rpartition("\n")[2]


def _in_inline_code(text: str, tag: re.Match[str], floor: int) -> bool:
    before = _line_before(text, tag, floor)
    line = before + text[tag.start() : tag.end() + LINE_REACH].partition("\n")[0]
    return "`" in before and any(code.start() < len(before) < code.end() for code in INLINE_CODE.finditer(line))


def _is_mention(text: str, tag: re.Match[str]) -> bool:
    """As in: cut at the </think> tag, or at "</think>"."""
    before, after = text[tag.start() - 1 : tag.start()], text[tag.end() : tag.end() + 1]
    return bool(before and after) and before in " \"'“「(（" and after in " \"'”」)）.,，。"
