"""Where Markdown holds code, in which headings, tags and links are only text."""

import re
from collections.abc import Iterator

# A line of three or more backticks or tildes, also inside a list item or a quote, and what follows them.
FENCE = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d{1,3}[.)])[ \t]++)?(?P<mark>`{3,}+|~{3,}+)(?P<info>.*)")
FENCE_MARK = re.compile(r"```.*|~~~.*")
INLINE_CODE = re.compile(r"``[^\n]{1,500}?``|`[^`\n]{1,500}+`")


def fence_lines(text: str, start: int = 0) -> Iterator[re.Match[str]]:
    for mark in FENCE_MARK.finditer(text, start):  # Far faster than trying FENCE on every line.
        if fence := FENCE.match(text, max(start, text.rfind("\n", 0, mark.start()) + 1)):
            yield fence


def fenced_spans(text: str, start: int = 0) -> Iterator[tuple[int, int]]:
    """Each fenced block with its fences. One that is never closed runs to the end."""
    opening = None
    for fence in fence_lines(text, start):
        if opening is None:
            opening = None if "`" in fence["info"] else fence
        elif fence["mark"].startswith(opening["mark"]) and not fence["info"].strip():
            yield opening.start(), fence.end()
            opening = None
    if opening:
        yield opening.start(), len(text)


def blank_fences(text: str) -> str:
    """The text with fenced blocks turned to spaces, so that offsets and line numbers still hold."""
    parts, done = [], 0
    for start, end in fenced_spans(text):
        parts += [text[done:start], "\n".join(" " * len(line) for line in text[start:end].split("\n"))]
        done = end
    return "".join([*parts, text[done:]])


def blank_code(text: str) -> str:
    """As `blank_fences`, with inline code turned to dots as well."""
    return INLINE_CODE.sub(lambda code: "·" * len(code[0]), blank_fences(text))
