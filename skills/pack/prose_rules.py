"""Rules on the wording of trigger notes and bodies."""

import re
from collections.abc import Iterator

from skills.pack.code import blank_code
from skills.pack.document import Document
from skills.pack.language import language_of
from skills.pack.secret_names import HARMLESS
from skills.pack.sections import REQUIRED_SECTIONS, SECTION_NAMES, split_sections
from skills.pack.text import LineCounter
from skills.pack.thinking import thinking_spans
from skills.pack.trigger_notes import split_notes

Hit = tuple[str, int, str]
"""A rule, a line and a subject."""

EMPTY_TRIGGER = re.compile(
    r"auto(?:matically)?[- ]?(?:generated|created) (?:skill|from (?:a |the |this )?(?:conversation|chat))"
    r"|generated from (?:a |the |this )?(?:conversation|chat)"
    r"|helps? (?:you )?(?:to )?(?:raise|improve|boost|increase) (?:your |work )?(?:efficiency|productivity)"
    r"|\ban? (?:helpful|useful|general[- ]purpose) (?:skill|tool|assistant)(?=\.|$)"
    r"|use (?:it |this )?(?:when|as) needed"
    r"|(?:由|从|根据)(?:对话|会话|聊天)(?:中|内容|记录)?(?:自动生成|自动沉淀|沉淀而来|生成的技能)|自动生成的技能"
    r"|(?:帮助|有助于|用于)(?:用户|你)?(?:提高|提升)(?:工作)?效率|需要时使用",
    re.IGNORECASE,
)
# What skill templates leave for the author to fill in: a marker in brackets, or one that has a line to itself.
UNFILLED = re.compile(
    r"[\[<（(【](?:(?:!-- ?)?(?:TODO|TBD|FIXME)[:： ][^\]>）)】\n]{0,200}|待补充|待填写|待完善"
    r"|(?:请|在此处?|此处)(?:填写|补充)[^\]>）)】\n]{0,60}(?=[\]>】])"
    r"|(?i:(?:insert|fill in|describe|add) [^\]\n]{1,60} here))[\]>）)】](?!\()"
    r"|\[(?:TODO|TBD|FIXME)\](?=[.。]?(?:\n|$))"
)
UNWRITTEN = re.compile(
    r"(?:^|\n)[ \t>*-]{0,8}(?:[^\n:：|]{1,30}+[:：] ?)?(?:TODO(?:[:：].{0,200})?|TBD|待补充|待填写|待完善)[.。]?"
    r"(?=\n|$)"
    r"|Lorem ipsum dolor|Replace with description of"
)
UNWRITTEN_HINTS = ("TODO", "TBD", "待", "Lorem ipsum", "Replace with")
SPEAKER = re.compile(
    r"^(?:\[?[\d:/ -]{4,20}+\]?)?(?:###+ )?[ >*\[【-]{0,6}"
    r"(?:(?P<person>user|human|you|用户|我)|assistant|ai|chatgpt|claude|助手|智能体)"
    r"(?: said)?(?:】|[*\]]{0,2} ?(?:[:：]|$))",
    re.IGNORECASE | re.MULTILINE,
)
EXAMPLES = re.compile(r"example|sample|示例|例子|样例|范例|举例", re.IGNORECASE)
TOOL_TRACE = re.compile(
    r"tool_trace\b|</?(?:tool_call|tool_result|tool_response|function_calls|function_results)>"
    r"|\"tool_(?:calls|call_id|use_id)\" ?:|\"type\" ?: ?\"tool_use\"|\"role\" ?: ?\"tool\"|\nAction Input:"
)
CHANGELOG = re.compile(
    r"^(?:#{1,4} |\*\*)[^\w\n]{0,6}(?:[\d一二三四五六七八九十]{1,2}[.、] ?)?"
    r"(?:change ?log|(?:version|revision|change|update) history"
    r"|release notes|what's new"
    r"|(?:更新|变更|修订|修改)(?:日志|记录|历史)|版本(?:历史|记录|日志))"
    r"(?: in v?[\d.]{1,12}| ?[(（]v?\d[^\n]{1,30})?[ :：*]{0,4}$",
    re.IGNORECASE | re.MULTILINE,
)
SECOND_HEADER = re.compile(r"^---\nname: .*\n(?:.+\n){0,20}?description:", re.MULTILINE)
# A variable that the shell, Python or JavaScript reads, where the name says that it holds a secret.
SECRET_NAME = re.compile(
    r"(?:\$(?:\{|env:)?|environ(?:\[|\.get\()[\"']|getenv\([\"']|process\.env\.)"
    r"((?:[A-Z][A-Z0-9]{0,30}_){0,8}(?:TOKEN|SECRET|PASSWORD|PASSWD|(?<=_)KEY|APIKEY|KEY_ID|COOKIE)(?:_\d{1,6})?)\b"
)
MAX_NAMES = 200


def in_description(document: Document) -> Iterator[Hit]:
    text = document.description
    yield from _matches("empty-trigger", EMPTY_TRIGGER, text)
    if _words(text) in ("", _words(document.name)):
        yield "empty-trigger", 1, text
    yield from _unfilled(text)
    yield from _thinking(text)
    if not split_notes(text).not_applicable:
        yield "no-exclusion", text.count("\n") + 1, ""


def in_body(document: Document) -> Iterator[Hit]:
    prose = blank_code(document.body)
    yield from _thinking(document.body)
    yield from _sections(document.body)
    yield from _pasted_chat(prose)
    yield from _matches("tool-trace", TOOL_TRACE, prose)
    yield from _matches("changelog", CHANGELOG, prose)
    yield from _unfilled(prose)
    yield from ((rule, line, "") for rule, line, _subject in _matches("pasted-header", SECOND_HEADER, prose))
    yield from _undeclared_secrets(document)


def _words(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


def _matches(rule: str, pattern: re.Pattern[str], text: str) -> Iterator[Hit]:
    lines = LineCounter(text)
    for match in pattern.finditer(text):
        yield rule, lines.at(match.start() + match[0].startswith("\n")), match[0].strip("#>*- \t\n")


def _unfilled(text: str) -> Iterator[Hit]:
    yield from _matches("unfilled-template", UNFILLED, text)
    if any(hint in text for hint in UNWRITTEN_HINTS):
        yield from _matches("unfilled-template", UNWRITTEN, text)


def _thinking(text: str) -> Iterator[Hit]:
    lines = LineCounter(text)
    for start, _end in thinking_spans(text):
        yield "thinking", lines.at(start), ""


def _sections(body: str) -> Iterator[Hit]:
    seen = set()
    for section in split_sections(body):
        key = section.kind or section.title.casefold()
        if key in seen:
            yield "repeated-heading", section.line, section.title
        seen.add(key)
    language = language_of(body[:2000])
    if missing := [SECTION_NAMES[kind][language] for kind in REQUIRED_SECTIONS if kind not in seen]:
        yield "missing-section", 1, ("、" if language == "zh" else ", ").join(missing)


def _pasted_chat(prose: str) -> Iterator[Hit]:
    """Two exchanges or more in one section, unless they are given as examples."""
    for section in split_sections(prose) if SPEAKER.search(prose) else ():
        turns = list(SPEAKER.finditer(section.text))
        asked = sum(bool(turn["person"]) for turn in turns)
        if min(asked, len(turns) - asked) >= 2 and not EXAMPLES.search(section.text, 0, turns[0].start()):
            yield "pasted-chat", section.line + section.text.count("\n", 0, turns[0].start()), ""


def _undeclared_secrets(document: Document) -> Iterator[Hit]:
    known = set(document.permissions.get("secrets", ()))
    lines = LineCounter(document.body)
    for use in SECRET_NAME.finditer(document.body):
        if use[1] not in known and not HARMLESS.search(use[1]) and len(known) < MAX_NAMES:
            known.add(use[1])
            # A variable that the handbook fills from a command is not one that the workspace has to supply.
            if not re.search(rf'{use[1]}="?(?:\$\(|`)', document.body):
                yield "undeclared-secret", lines.at(use.start()), use[1]
