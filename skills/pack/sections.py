"""A body's `##` sections, and the names of the standard ones in both languages."""

import re
from dataclasses import dataclass

from skills.pack.code import blank_fences
from skills.pack.text import LineCounter

SECTION_NAMES = {
    "instructions": {"zh": "使用说明", "en": "Instructions"},
    "api": {"zh": "接口与调用", "en": "API calls"},
    "done": {"zh": "完成标准", "en": "Done when"},
    "failure": {"zh": "失败信号", "en": "Failure signals"},
}
REQUIRED_SECTIONS = ("instructions", "done", "failure")
_KINDS = {name.casefold(): kind for kind, names in SECTION_NAMES.items() for name in names.values()}

HEADING = re.compile(r"^ {0,3}##[ \t\u3000\xa0](.*)$", re.MULTILINE)
# What people put around a heading's words: numbering, emphasis, emoji, a colon.
DECORATION = re.compile(r"^\W*+(?:(?:\d+|[一二三四五六七八九十])[.、)）]\W*+)?|(?<=\w)\W++$")


@dataclass(frozen=True)
class Section:
    title: str
    """Empty for what comes before the first heading."""
    text: str
    """The section as written, its heading line included."""
    line: int

    @property
    def content(self) -> str:
        return self.text.partition("\n")[2] if self.title else self.text

    @property
    def kind(self) -> str | None:
        return section_kind(self.title)


def section_kind(title: str) -> str | None:
    """The key in SECTION_NAMES that a heading stands for, in either language."""
    return _KINDS.get(DECORATION.sub("", title).casefold())


def split_sections(body: str) -> list[Section]:
    """Joining the sections' `text` gives the body back."""
    titles = {0: ""}
    for heading in HEADING.finditer(blank_fences(body)):
        if title := _title(heading[1]):
            titles[heading.start()] = title
    starts, lines = list(titles), LineCounter(body)
    spans = zip(starts, [*starts[1:], len(body)], strict=True)
    return [Section(titles[start], body[start:end], lines.at(start)) for start, end in spans if start < end]


def _title(heading: str) -> str:
    """Without the closing hashes of `## Title ##`, but with the one in `## C#`."""
    unclosed = heading.strip().rstrip("#")
    return unclosed.strip() if unclosed.endswith(" ") else heading.strip()
