"""Finding secrets in text, and putting `${NAME}` placeholders in their place."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from skills.pack.secret_labels import labelled_secrets
from skills.pack.secret_shapes import shaped_secrets
from skills.pack.secret_values import Candidate
from skills.pack.text import LineCounter

PLACEHOLDER = re.compile(r"\$\{([A-Z][A-Z0-9_]*)\}")
# A run of characters outside ASCII as JSON writers escape them, once or several times over.
_CODE = r"u(?!00[0-7]|[dD][89a-fA-F])[0-9a-fA-F]{4}"
ESCAPED = re.compile(rf"(\\(?<!\\\\)\\*+){_CODE}(?:\1{_CODE})*+")
GENERAL_NAMES = {"TOKEN", "KEY", "API_KEY", "PASSWORD", "SECRET", "SECRET_KEY"}
# A shorter value turns up by chance too often to be masked wherever it stands.
SPREAD_CHARS = 6


@dataclass(frozen=True)
class Secret:
    start: int
    end: int
    line: int
    name: str
    certain: bool
    quote: str = ""
    """What must go around the placeholder to keep JSON valid, when the secret was a bare number."""


class Masked(NamedTuple):
    text: str
    names: list[str]


def find_secrets(text: str, hints: Iterable[Candidate] = ()) -> list[Secret]:
    """In order, and never overlapping. `hints` come from outside the text, and yield to what it shows itself."""
    lines = LineCounter(text)
    found = _merged([*shaped_secrets(text), *_labelled(text)])
    ends = [one.end for one in found]
    apart = (hint for hint in hints if (i := bisect_right(ends, hint.start)) == len(ends) or hint.end <= found[i].start)
    found = _merged([*found, *apart])
    return [Secret(start, end, lines.at(start), name, certain, quote) for start, end, name, certain, quote in found]


def mask(text: str, known: dict[str, str] | None = None, *, certain_only: bool = False) -> Masked:
    """`known` maps values to names and is added to: pass one dict with many texts, and a value keeps its name."""
    return mask_all([text], known, certain_only=certain_only)[0]


def mask_all(texts: Iterable[str], known: dict[str, str] | None = None, *, certain_only: bool = False) -> list[Masked]:
    """Mask texts that belong together: a value recognised in one is masked in all, also where it has no label."""
    found = [(text, [s for s in find_secrets(text) if s.certain or not certain_only]) for text in texts]
    return mask_found(found, {} if known is None else known)


def mask_found(found: list[tuple[str, list[Secret]]], known: dict[str, str]) -> list[Masked]:
    """Mask texts whose secrets were already looked for."""
    if not known and not any(secrets for _text, secrets in found):
        return [Masked(text, []) for text, _secrets in found]
    # A placeholder that is already in the text stands for some other value.
    taken = {*known.values(), *(name for text, _secrets in found for name in PLACEHOLDER.findall(text))}
    numbers: dict[str, int] = {}
    for text, secrets in found:
        for secret in secrets:
            if (value := text[secret.start : secret.end]) not in known:
                known[value] = _free_name(secret.name, taken, numbers)
    repeats = _Repeats(known)
    return [_replace(text, secrets, repeats, known) for text, secrets in found]


def _free_name(base: str, taken: set[str], numbers: dict[str, int]) -> str:
    name = base
    while name in taken:
        numbers[base] = numbers.get(base, 1) + 1
        name = f"{base}_{numbers[base]}"
    taken.add(name)
    return name


def _replace(text: str, secrets: list[Secret], repeats: "_Repeats", known: dict[str, str]) -> Masked:
    places = [(secret.start, secret.end, secret.quote) for secret in secrets] + list(repeats.find(text))
    parts, names, done = [], [], 0
    for start, end, quote in sorted(places, key=lambda place: (place[0], -place[1])):
        if start >= done:
            name = known[text[start:end]]
            parts += [text[done:start], f"{quote}${{{name}}}{quote}"]
            names.append(name)
        done = max(done, end)
    return Masked("".join([*parts, text[done:]]), list(dict.fromkeys(names)))


class _Repeats:
    """Finds known values wherever they stand as a word, in one pass however many there are."""

    def __init__(self, known: Iterable[str]) -> None:
        self.values = {value for value in known if _is_distinctive(value)}
        self.lengths: dict[str, set[int]] = {}
        for value in self.values:
            self.lengths.setdefault(value[:SPREAD_CHARS], set()).add(len(value))
        sets = ["".join(sorted({re.escape(head[i]) for head in self.lengths})) or "\0" for i in range(SPREAD_CHARS)]
        ahead = "".join(f"[{characters}]" for characters in sets[1:])
        self.starts = re.compile(rf"[{sets[0]}](?={ahead})(?:(?<![A-Za-z0-9\\].)|(?<=\\[nrt].)|(?<=-p.))")

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        for match in self.starts.finditer(text) if self.values else ():
            start = match.start()
            for length in self.lengths.get(text[start : start + SPREAD_CHARS], ()):
                following = text[start + length : start + length + 1]
                value = text[start : start + length]
                is_amount = value.isdigit() and text.endswith(('":', '": '), 0, start)
                if value in self.values and not is_amount and not (following.isascii() and following.isalnum()):
                    yield start, min(start + length, len(text)), ""


def _is_distinctive(value: str) -> bool:
    """A password that is a short word or number is masked only beside its label: elsewhere it means other things."""
    plain = re.fullmatch(r"[A-Za-z][a-z_ -]{,8}|\d+000|\d*[.eE+-][\d.eE+-]*", value)
    return len(value) >= SPREAD_CHARS and not plain


def _merged(candidates: list[Candidate]) -> list[Candidate]:
    merged: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda candidate: candidate.start):
        if not merged or candidate.start >= merged[-1].end:
            merged.append(candidate)
            continue
        last = merged[-1]
        name = candidate.name if last.name in GENERAL_NAMES and len(candidate.name) > len(last.name) else last.name
        merged[-1] = last._replace(
            end=max(last.end, candidate.end), name=name, certain=last.certain or candidate.certain
        )
    return merged


def _labelled(text: str) -> Iterator[Candidate]:
    """JSON written as ASCII hides its Chinese, so search the unescaped text and map the offsets back."""
    # For each run: where it starts in either text, its characters, and the length of one escape.
    starts, originals, lengths, widths = (array("q", [0]) for _ in range(4))

    def unescape(run: re.Match[str]) -> str:
        characters = bytes.fromhex(run[0].replace(run[1] + "u", "")).decode("utf-16-be")
        starts.append(run.start() - (originals[-1] - starts[-1]) - lengths[-1] * (widths[-1] - 1))
        originals.append(run.start())
        lengths.append(len(characters))
        widths.append(len(run[1]) + 5)
        return characters

    def original(offset: int) -> int:
        run = bisect_right(starts, offset) - 1
        beyond = offset - starts[run]
        return originals[run] + beyond + min(beyond, lengths[run]) * (widths[run] - 1)

    for found in labelled_secrets(ESCAPED.sub(unescape, text)):
        yield found._replace(start=original(found.start), end=original(found.end)) if len(starts) > 1 else found
