"""Line diffs that also mark the changed words. In Chinese, which has no spaces, a character counts as a word."""

import re
from dataclasses import dataclass
from itertools import groupby

from diff_match_patch import diff_match_patch

CONTEXT = 3
# Past these, the diff is still right but marks whole lines instead of words.
SECONDS = 1.0
MAX_WORD_DIFF_CHARACTERS = 60_000

SAME, REMOVED, ADDED, SKIPPED = "same", "removed", "added", "skipped"
_KINDS = {0: SAME, -1: REMOVED, 1: ADDED}
# A run of letters and digits below the CJK blocks, or any one character.
_WORD = re.compile(r"[^\W\u2e80-\U0010ffff]+|.", re.DOTALL)


@dataclass(frozen=True)
class Piece:
    text: str
    changed: bool = False


@dataclass(frozen=True)
class Row:
    kind: str
    pieces: tuple[Piece, ...] = ()
    old_number: int | None = None
    new_number: int | None = None
    skipped: int = 0


def diff_text(before: str, after: str) -> list[Row]:
    """The changed lines among a few unchanged ones; empty when the texts have the same lines."""
    runs = _diff(_lines(before), _lines(after), semantic=False)
    rows: list[Row] = []
    old = new = 0
    budget = MAX_WORD_DIFF_CHARACTERS
    for same, group in groupby(runs, key=lambda run: run[0] == SAME):
        sides = dict(group)
        if same:
            count = len(sides[SAME])
            rows += [Row(SAME, (Piece(line),), old + i, new + i) for i, line in enumerate(sides[SAME], 1)]
            old, new = old + count, new + count
            continue
        removed, added = sides.get(REMOVED, []), sides.get(ADDED, [])
        if removed and added and (budget := budget - sum(map(len, removed + added))) >= 0:
            old_lines, new_lines = _marked(removed, added)
        else:
            old_lines, new_lines = [(Piece(line),) for line in removed], [(Piece(line),) for line in added]
        rows += [Row(REMOVED, pieces, old_number=old + i) for i, pieces in enumerate(old_lines, 1)]
        rows += [Row(ADDED, pieces, new_number=new + i) for i, pieces in enumerate(new_lines, 1)]
        old, new = old + len(removed), new + len(added)
    return _fold(rows)


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _diff(before: list[str], after: list[str], *, semantic: bool) -> list[tuple[str, list[str]]]:
    """The library compares strings, so each distinct item stands in as one character."""
    items = list(dict.fromkeys(before + after))
    codes = {item: chr(index) for index, item in enumerate(items)}
    engine = diff_match_patch()
    engine.Diff_Timeout = SECONDS
    runs = engine.diff_main("".join(codes[item] for item in before), "".join(codes[item] for item in after), False)
    if semantic:
        engine.diff_cleanupSemantic(runs)
    return [(_KINDS[operation], [items[ord(code)] for code in run]) for operation, run in runs if run]


def _marked(removed: list[str], added: list[str]) -> tuple[list[tuple[Piece, ...]], list[tuple[Piece, ...]]]:
    runs = _diff(_WORD.findall("\n".join(removed)), _WORD.findall("\n".join(added)), semantic=True)
    # When nothing is shared, marking every word would say no more than the line's colour does.
    shares = any(kind == SAME and "".join(words).strip() for kind, words in runs)

    def side(own: str) -> list[tuple[Piece, ...]]:
        lines: list[list[Piece]] = [[]]
        for kind, words in runs:
            if kind in (SAME, own):
                first, *rest = (Piece(part, shares and kind == own) for part in "".join(words).split("\n"))
                lines[-1].append(first)
                lines += [[piece] for piece in rest]
        return [tuple(piece for piece in line if piece.text) for line in lines]

    return side(REMOVED), side(ADDED)


def _fold(rows: list[Row]) -> list[Row]:
    changed = [index for index, row in enumerate(rows) if row.kind != SAME]
    near = {index + step for index in changed for step in range(-CONTEXT, CONTEXT + 1)}
    folded: list[Row] = []
    for shown, group in groupby(range(len(rows)), key=near.__contains__):
        run = [rows[index] for index in group]
        folded += run if shown else [Row(SKIPPED, skipped=len(run))]
    return folded if changed else []
