"""Putting two versions of a skill together, section by section, so that what neither changed stays byte for byte."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import NamedTuple

from skills.pack.code import fenced_spans
from skills.pack.document import Document
from skills.pack.sections import Section, split_sections

LIST_MARK = re.compile(r"^\s*(?:[-*+]\s+|\d{1,3}(?:[.)]\s+|、))")
NUMBERED = re.compile(r"(\d{1,3})(?=[.)]\s)")
SUBHEADING = re.compile(r"#{3,6} ")

Key = tuple[str, int]
"""A section's kind or title, and how many of that name came before it."""


@dataclass(frozen=True)
class Merged:
    document: Document
    conflicts: list[str]
    """Lines of the current version that gave way, because the draft changed the same place."""


class _Edit(NamedTuple):
    start: int
    end: int
    lines: list[str]


def line_key(line: str) -> str:
    """What a line says. Its list number and spacing change as its neighbours come and go."""
    return " ".join(LIST_MARK.sub("", line).split())


def lost_lines(before: str, after: str) -> list[str]:
    """The lines of `before` that `after` removes or rewrites."""
    left = Counter(map(line_key, after.split("\n")))
    lost = []
    for line in before.split("\n"):
        left[key := line_key(line)] -= 1
        if key and left[key] < 0:
            lost.append(line)
    return lost


def replace_sections(body: str, draft: str) -> str:
    """The body with the draft's sections in place of its own. One that the draft leaves out or only respaces stays."""
    sections = {key: section.text for key, section in _sections(body).items()}
    for key, section in _sections(draft).items():
        if key not in sections or _said(sections[key]) != _said(section.text):
            sections[key] = section.text if section.content.strip() else sections.get(key, "")
    return _joined(sections, body)


def merge_documents(base: Document, current: Document, draft: Document) -> Merged:
    """Carry what `draft` changed in `base` over to `current`, which somebody has edited since."""
    conflicts: list[str] = []
    was, now, wanted = ({k: s.text for k, s in _sections(one.body).items()} for one in (base, current, draft))
    sections = {
        key: _merge_text(was.get(key, ""), now.get(key, ""), wanted.get(key, ""), conflicts)
        for key in _merge_order(list(was), list(now), list(wanted))
    }
    if len({base.name, current.name, draft.name}) == 3:
        conflicts.append(current.name)
    merged = replace(
        current,
        name=current.name if draft.name == base.name else draft.name,
        description=_merge_text(base.description, current.description, draft.description, conflicts),
        body=_joined(sections, current.body),
        permissions=_merge_permissions(base, current, draft),
    )
    return Merged(merged, conflicts)


def fold(current: Document, addition: Document) -> Document:
    """`current` with whatever `addition` says that it does not, each line in its section. Nothing is removed."""
    sections = {key: section.text for key, section in _sections(current.body).items()}
    known = set(_said(current.body))
    for key, section in _sections(addition.body).items():
        blocks = [block for block in _blocks(section.content) if not block.startswith("# ")]
        text = sections.get(key, section.text.partition("\n")[0] + "\n" if section.title else "")
        grown = _with_blocks(text, blocks, known)
        if grown != text:
            sections[key] = grown
    return replace(current, body=_joined(sections, current.body), permissions=_all_permissions(current, addition))


def without_repeated_headings(body: str) -> str:
    """Sections of one name become one, in the place of the first."""
    sections: dict[Key, str] = {}
    for (name, repeat), section in _sections(body).items():
        first = sections.setdefault((name, 0), section.text)
        if repeat:
            sections[name, 0] = _with_blocks(first, _blocks(section.content), set(_said(first)))
    return _joined(sections, body)


def renumbered(text: str) -> str:
    """Close the gaps that added and removed lines leave in numbered lists."""
    lines, number, in_list = [], 0, False
    for block in _blocks(text, keep_blank=True):
        if match := NUMBERED.match(block):
            number = 1 if match[1] == "1" and not in_list else number + 1
            block = f"{number}{block[match.end() :]}"
        elif block.startswith("#"):
            number = 0
        in_list = bool(match) or (in_list and not block.strip())
        lines.append(block)
    return "\n".join(lines)


def _sections(body: str) -> dict[Key, Section]:
    seen: Counter[str] = Counter()
    sections = {}
    for section in split_sections(body):
        name = section.kind or section.title.casefold()
        sections[name, seen[name]] = section
        seen[name] += 1
    return sections


def _joined(sections: dict[Key, str], original: str) -> str:
    texts = [text for key, text in sorted(sections.items(), key=lambda item: item[0][0] != "") if text]
    untouched = {section.text for section in split_sections(original)[:-1]}
    spaced = [text if text in untouched else text + "\n" * (2 - _line_ends(text)) for text in texts[:-1]]
    return "".join(spaced + texts[-1:])


def _line_ends(text: str) -> int:
    return len(text) - len(text.rstrip("\n"))


def _said(text: str) -> list[str]:
    return [key for line in text.split("\n") if (key := line_key(line))]


def _all_permissions(first: Document, second: Document) -> dict[str, list[str]]:
    return {
        kind: list(dict.fromkeys([*first.permissions.get(kind, ()), *second.permissions.get(kind, ())]))
        for kind in first.permissions | second.permissions
    }


def _merge_order(base: list[Key], current: list[Key], draft: list[Key]) -> list[Key]:
    """The order of the side that moved sections. One that only the other side has stays after its neighbour there."""
    shared = set(base) & set(draft)
    moved = [key for key in draft if key in shared] != [key for key in base if key in shared]
    order, other = (draft, current) if moved else (current, draft)
    followers: dict[Key | None, list[Key]] = {key: [] for key in (None, *order)}
    last = None
    for key in other:
        if key in followers:
            last = key
        else:
            followers[last].append(key)
    return [key for leader, rest in followers.items() for key in (leader, *rest) if key]


def _merge_permissions(base: Document, current: Document, draft: Document) -> dict[str, list[str]]:
    """What either side added is added, and what either side took away stays away."""
    merged = {}
    for kind, names in _all_permissions(current, draft).items():
        was, now, wanted = (set(one.permissions.get(kind, ())) for one in (base, current, draft))
        if kept := [name for name in names if name not in was or name in now & wanted]:
            merged[kind] = kept
    return merged


def _blocks(text: str, *, keep_blank: bool = False) -> list[str]:
    """Lines, except that a fenced block is one piece, and what is indented stays with the list item above it."""
    pieces, done = [], 0
    for start, end in fenced_spans(text):
        pieces += [*text[done:start].split("\n")[:-1], text[start:end]]
        done = end + 1
    pieces += text[done:].split("\n") if done <= len(text) else []
    blocks: list[list[str]] = []
    for piece in pieces:
        if blocks and piece.startswith("  ") and LIST_MARK.match(blocks[-1][0]):
            blocks[-1].append(piece)
        elif keep_blank or piece.strip():
            blocks.append([piece])
    return ["\n".join(block) for block in blocks]


def _with_blocks(text: str, additions: list[str], known: set[str]) -> str:
    """Add each new block under the subheading that it had; a numbered step goes after the step that it followed."""
    blocks = _blocks(text.rstrip("\n"), keep_blank=True)
    heading, after, size = "", -1, len(blocks)
    for block in additions:
        if SUBHEADING.match(block):
            heading, after = block, -1
        elif known.issuperset(_said(block)):
            after = next((i for i, old in enumerate(blocks) if _said(old)[:1] == _said(block)[:1]), after)
        else:
            if heading and heading not in blocks:
                blocks += ["", heading]
            follows_step = after >= 0 and NUMBERED.match(block) and NUMBERED.match(blocks[after])
            after = after + 1 if follows_step else _end_of_part(blocks, heading, block)
            gap = [] if after and _list_kind(blocks[after - 1]) == _list_kind(block) != "" else [""]
            blocks[after:after] = [*gap, NUMBERED.sub("2", block, 1) if NUMBERED.match(block) else block]
            after += len(gap)
            known.update(_said(block))
    return text if len(blocks) == size else renumbered("\n".join(blocks)).lstrip("\n") + "\n" * max(_line_ends(text), 1)


def _end_of_part(blocks: list[str], heading: str, block: str) -> int:
    """The place after the last list of the block's kind under a subheading, or else after all that is under it."""
    start = blocks.index(heading) + 1 if heading else 0
    end = next((i for i in range(start, len(blocks)) if SUBHEADING.match(blocks[i])), len(blocks))
    filled = [i for i in range(start, end) if blocks[i].strip()]
    alike = [i for i in filled if _list_kind(blocks[i]) == _list_kind(block) != ""]
    return (alike or filled or [start - 1])[-1] + 1


def _list_kind(block: str) -> str:
    return "numbered" if NUMBERED.match(block) else "bulleted" if LIST_MARK.match(block) else ""


def _merge_text(base: str, current: str, draft: str, conflicts: list[str]) -> str:
    if draft in (base, current):
        return current
    if current == base:
        return draft
    was, now, wanted = (text.rstrip("\n").split("\n") if text else [] for text in (base, current, draft))
    (theirs, their_spacing), (ours, our_spacing) = _edits(was, now), _edits(was, wanted)
    respaced = our_spacing | their_spacing
    changed = {index for edit in ours for index in range(edit.start, edit.end)}
    removed = changed | {index for edit in theirs for index in range(edit.start, edit.end)}
    added: dict[int, list[str]] = {}
    beside: dict[int, set[str]] = {}
    for edit in theirs:
        if changed.isdisjoint(range(edit.start, edit.end)):
            for edge in (edit.start, edit.end):
                beside.setdefault(edge, set()).update(filter(None, map(line_key, edit.lines)))
            added.setdefault(edit.start, []).extend(edit.lines)
        else:
            conflicts += lost_lines("\n".join(edit.lines), draft) or [was[edit.start]] * (not edit.lines)
    for edit in ours:
        there = beside.get(edit.start, set())
        added.setdefault(edit.start, []).extend(line for line in edit.lines if line_key(line) not in there)
    lines = []
    for index in range(len(was) + 1):
        lines += added.get(index, [])
        if index < len(was) and index not in removed:
            lines.append(respaced.get(index, was[index]))
    return renumbered("\n".join(lines)) + "\n" * _line_ends(current or draft)


def _edits(base: list[str], other: list[str]) -> tuple[list[_Edit], dict[int, str]]:
    """The edits, and by their place in `base` the lines whose indent, spacing or list mark alone has changed.

    Lines replaced one for one are edits of their own, so that changes to neighbouring lines do not collide.
    """
    edits, respaced = [], {}
    matcher = SequenceMatcher(None, [*map(line_key, base)], [*map(line_key, other)])
    for change, start, end, other_start, other_end in matcher.get_opcodes():
        lines = other[other_start:other_end]
        if change == "equal":
            respaced.update({index: line for index, line in enumerate(lines, start) if line != base[index]})
        elif change == "replace" and len(lines) == end - start:
            edits += [_Edit(index, index + 1, [line]) for index, line in enumerate(lines, start)]
        else:
            edits.append(_Edit(start, end, lines))
    return edits, respaced
