"""The content rules on files, reported by each file's own line numbers."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cadau.errors import Refused
from skills.pack.findings import Finding
from skills.pack.packs import Found, Pack
from skills.pack.rules import check
from skills.pack.uploads import read_path


class Problem(NamedTuple):
    path: str
    line: int
    level: str
    rule: str
    message: str
    fix: str = ""


def lint(path: Path) -> Iterator[list[Problem]]:
    """The problems of each skill at the path."""
    try:
        with read_path(path) as upload:
            for found in upload.skills:
                yield list(_problems(path if found.alone else path / found.path, found))
    except Refused as refusal:
        yield [Problem(str(path), 1, "error", "unreadable", str(refusal))]


def _problems(main: Path, found: Found) -> Iterator[Problem]:
    try:
        pack = found.load()
    except Refused as refusal:
        yield Problem(str(main), 1, "error", "unreadable", str(refusal))
        return
    for repair in pack.repairs:
        yield Problem(str(main), 1, "warning", "repaired", repair)
    for finding in check(pack.document, {path: file.data for path, file in pack.files.items()}):
        if found.alone and finding.rule == "missing-file" and os.path.exists(main.parent / finding.subject):  # noqa: PTH110
            continue
        where = main.parent / finding.path if finding.path else main
        yield Problem(str(where), _line(finding, pack), finding.level, finding.rule, finding.message, finding.fix)


def _line(finding: Finding, pack: Pack) -> int:
    if finding.path:
        return finding.line
    if finding.part == "body":
        return pack.body_line + finding.line - 1
    key = list(pack.document.extra)[finding.line - 1 : finding.line] if finding.part == "header" else [finding.part]
    return pack.key_lines.get(key[0] if key else "permissions", 1)
