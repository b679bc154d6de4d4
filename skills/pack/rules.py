"""The content rules. The editor, import, deposit and `cadau lint` all call `check`."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from skills.pack import file_rules, prose_rules
from skills.pack.document import Document
from skills.pack.findings import LEVELS, RULES, Finding
from skills.pack.secrets import find_secrets, mask
from skills.pack.text import LineCounter, decode, excerpt, is_text

__all__ = ["Finding", "check"]

# More of one rule in one place tells nobody anything new.
MAX_REPEATS = 20
MAX_FINDINGS = 500
REMEMBERED_FILES = 10_000
_checked_files: dict[tuple[str, bytes], list[Finding]] = {}
HIDDEN = re.compile(
    r"""
      [\u200b\u2060-\u2064\u180e\ufeff]         # zero-width
    | [\u115f\u1160\u3164\uffa0]                # Hangul fillers, which are letters that show as nothing
    | [\u202a-\u202e\u2066-\u2069]              # reorders what is shown
    | [\U000e0000-\U000e007f]++                 # tags, which spell out ASCII unseen
    | [\U000e0100-\U000e01ef\ufe00-\ufe0f]{3,}+ # a run of variation selectors, which can carry bytes
    | (?<![^\x00-\x7f\u3000-\u9fff])[\u200c\u200d]  # joiners, away from the scripts and emoji that need them
    """,
    re.VERBOSE,
)
MAYBE_HIDDEN = re.compile(
    "[\u115f\u1160\u3164\uffa0\u180e\u200b-\u200d\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]"
)
# England's, Scotland's and Wales's flags are spelt in tags.
FLAG = re.compile("🏴[\U000e0061-\U000e007a]{5}\U000e007f")


def check(document: Document, files: Mapping[str, bytes] | None = None) -> list[Finding]:
    """The gravest findings first. Only a certain secret is an error."""
    files = files or {}
    findings: list[Finding] = []
    parts = {"name": document.name, "description": document.description, "header": header_text(document)}
    for part, text in (parts | {"body": document.body}).items():
        findings += _findings(_in_any_text(text), part=part)
    findings += _findings(prose_rules.in_description(document), part="description")
    findings += _findings(prose_rules.in_body(document))
    findings += _findings(file_rules.missing_files(document.body, files))
    unreferenced = file_rules.UnreferencedScripts(files)
    unreferenced.read("", document.body + parts["header"])
    for path, data in files.items():
        if is_text(data):
            findings += _in_file(path, data)
            if unreferenced.stems:
                unreferenced.read(path, decode(data))
    for path in sorted(unreferenced.stems):
        findings += _findings([("unreferenced-script", 1, path)], path=path)
    return sorted(findings, key=lambda finding: LEVELS.index(finding.level))[:MAX_FINDINGS]


def header_text(document: Document) -> str:
    """The header's other keys, one to a line."""
    values = [*document.extra.items(), *([("permissions", document.permissions)] if document.permissions else [])]
    return "\n".join(json.dumps({key: value}, ensure_ascii=False) for key, value in values)


def _in_file(path: str, data: bytes) -> list[Finding]:
    """Remembered by digest: each edit of a skill, and each pause in typing, checks its unchanged files again."""
    key = path, hashlib.sha256(data).digest()
    if (findings := _checked_files.get(key)) is None:
        if len(_checked_files) >= REMEMBERED_FILES:
            _checked_files.clear()
        findings = _checked_files[key] = list(_findings(_in_any_text(decode(data)), path=path))
    return findings


def _findings(hits: Iterable[prose_rules.Hit], path: str = "", part: str = "body") -> Iterator[Finding]:
    counts: Counter[str] = Counter()
    for rule, line, subject in dict.fromkeys(hits):
        counts[rule] += 1
        if counts[rule] <= MAX_REPEATS:
            shown = subject if "secret" in rule else excerpt(mask(subject[:1000]).text, 120)
            yield Finding(rule, RULES[rule].level, line, path, shown, part)


def _in_any_text(text: str) -> Iterator[prose_rules.Hit]:
    for secret in find_secrets(text):
        yield "secret" if secret.certain else "possible-secret", secret.line, secret.name
    if not text.isascii() and MAYBE_HIDDEN.search(text):
        text = FLAG.sub("", text)
        lines = LineCounter(text)
        for hidden in HIDDEN.finditer(text):
            yield "hidden-unicode", lines.at(hidden.start()), f"U+{ord(hidden[0][0]):04X}"
