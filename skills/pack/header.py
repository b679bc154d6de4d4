"""A SKILL.md header as people write it: YAML where that works, and key by key where it does not."""

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

import yaml

from cadau.errors import TooLarge
from cadau.i18n import gettext as _
from skills.pack import limits
from skills.pack.secrets import mask
from skills.pack.text import UNSTORABLE, excerpt

LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# These hold prose, so YAML's signs (# & ! * [ {) are only text in them.
PROSE_KEYS = {"name", "description", "argument-hint"}
# `key: value`, also with a full-width colon, a blank before the colon, or no blank after a known key's.
KEY_LINE = re.compile(
    r"""(?:(?P<known>name|description)[ \t]*[:：]|["']?(?P<key>[A-Za-z_$][\w.$-]{0,80})["']?[ \t]*(?::(?=\s|$)|：))"""
    r"[ \t]*(?P<value>.*)",
    re.IGNORECASE,
)
# Only numbers that read back as typed become numbers: 1.10 and 007 stay text.
NUMBER = re.compile(r"0|-?[1-9]\d{0,14}|-?(?:0|[1-9]\d{0,6})\.(?:0|\d{0,3}[1-9])", re.ASCII)
CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}
BLOCK_MARK = re.compile(r"[|>][+\-\d]{0,2}(?=\s|$)")
UNINDENTED = re.compile(r"\n(?=\S)")
ODD_INDENT = re.compile(r"^[ \t\xa0\u3000]+", re.MULTILINE)
QUOTES = {'"': '"', "'": "'", "“": "”"}


class Unreadable(Exception):
    pass


def read_header(text: str, repairs: list[str]) -> dict[str, Any]:
    """The header as JSON-able values. What had to be repaired is added to `repairs`."""
    if text.count("\n") > limits.MAX_HEADER_VALUES:
        raise _too_many_values()
    entries = list(_entries(textwrap.dedent(text)))
    try:
        values = _Builder(repairs).load(text)
    except Unreadable:
        values = None
    if not isinstance(values, dict) or any(key in PROSE_KEYS and key not in values for key, _raw in entries):
        return _read_by_key(entries, repairs)
    for key, entry in dict(entries).items():
        raw = UNINDENTED.split(entry)[0]  # In valid YAML such a line is the next key, in whatever script.
        if key in values and _yaml_would_lose_text(key, raw, values[key]):
            values[key] = _as_text(raw)
    return values


def _entries(text: str) -> Iterator[tuple[str, str]]:
    """Each top-level key with everything up to the next one."""
    key = ""
    lines: list[str] = []
    for line in text.split("\n"):
        match = KEY_LINE.match(line) or (None if key else KEY_LINE.match(line.lstrip()))
        if match:
            yield key, "\n".join(lines)
            key, lines = match["key"] or match["known"].lower(), [match["value"]]
        elif not line.startswith("#"):
            lines.append(line)
    yield key, "\n".join(lines)


def _read_by_key(entries: list[tuple[str, str]], repairs: list[str]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    builder = _Builder(repairs)
    for key, raw in entries:
        if not key:
            if raw.strip():
                repairs.append(
                    _("Left out header text that has no key: “%(text)s”.") % {"text": excerpt(mask(raw).text)}
                )
            continue
        try:
            value = builder.load_value(raw)
            if _yaml_would_lose_text(key, raw, value):
                value = _as_text(raw)
        except Unreadable:
            value = _as_text(raw) if key in PROSE_KEYS else builder.salvage(raw)
            repairs.append(_("“%(key)s” is not valid YAML, and was read as it is written.") % {"key": key})
        builder.put(values, key, value)
    return values


def _yaml_would_lose_text(key: str, raw: str, value: Any) -> bool:
    first = raw.lstrip()[:1]
    if not first or first in "\"'|>" or raw.lstrip(" \t").startswith("\n"):
        return False
    if key == "description":
        return not isinstance(value, list) and (first in "&!{" or "#" in raw or not isinstance(value, str))
    if (
        key in PROSE_KEYS
        and value not in ([], {})
        and (first in "&!{[" or (key == "name" and not isinstance(value, str)))
    ):
        return True
    # "#2" and "#ff8800" are text; "# a remark" is a comment.
    return isinstance(value, str | None) and "\n" not in raw.strip() and bool(re.search(r"(?:^|\s)#[^\s#]", raw))


def _as_text(raw: str) -> str:
    text = raw.strip()
    if mark := BLOCK_MARK.match(text):
        text = text[mark.end() :].strip()
    elif len(text) > 1 and QUOTES.get(text[0]) == text[-1] and _is_one_quotation(text):
        text = text[1:-1].replace('\\"', '"')
    elif text.startswith('"') and text.count('"') == 1:
        text = text[1:]
    return "\n".join(line.strip() for line in text.split("\n"))


def _is_one_quotation(text: str) -> bool:
    """True for `"Say "hi" now"`, and false for `"hi" or "bye"`, whose first inner quote closes."""
    inner = text.find(text[-1], 1)
    return inner == len(text) - 1 or text[inner + 1] not in " ,，、" or text[inner - 1] == " "


def _too_many_values() -> TooLarge:
    message = _("The YAML header expands to more than %(limit)s values, or past the size limit of SKILL.md.")
    return TooLarge(message % {"limit": limits.MAX_HEADER_VALUES})


def _too_deep() -> TooLarge:
    message = _("The YAML header is nested more than %(limit)s levels deep.")
    return TooLarge(message % {"limit": limits.MAX_HEADER_DEPTH})


class _Builder:
    """Builds values from the parser's events, so that depth and aliases are counted before they cost anything."""

    def __init__(self, repairs: list[str]) -> None:
        self.repairs = repairs
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        self.values = self.chars = 0

    def load(self, text: str) -> Any:
        noted = len(self.repairs)
        try:
            events = yaml.parse(text, LOADER)
            documents = [self._build(next(events), events, 0) for e in events if isinstance(e, yaml.DocumentStartEvent)]
        except (yaml.YAMLError, UnicodeError, Unreadable) as error:
            if "maximum nesting depth" in str(error):  # libyaml looks ahead, and so meets its own limit first.
                raise _too_deep() from error
            del self.repairs[noted:]
            raise Unreadable from error
        return documents[0] if documents else None

    def load_value(self, raw: str) -> Any:
        spaced = ODD_INDENT.sub(lambda indent: " " * len(indent[0].expandtabs(2)), raw)
        entry = self.load(f"key: {spaced}")
        if list(entry) != ["key"]:
            raise Unreadable
        return entry["key"]

    def salvage(self, raw: str, depth: int = 0) -> Any:
        """A broken value keeps its shape where it has one: a list of lines, keys under a key, or JSON."""
        first, _newline, rest = raw.partition("\n")
        if not first.strip() and depth < 4:
            block = textwrap.dedent(rest).strip("\n")
            if block.startswith("- "):
                return [_as_text(item) for item in re.split(r"^- ", block, flags=re.MULTILINE)[1:]]
            if KEY_LINE.match(block):
                return {key: self._load_or_salvage(inner, depth + 1) for key, inner in _entries(block) if key}
        return _as_text(raw)

    def _load_or_salvage(self, raw: str, depth: int) -> Any:
        try:
            return self.load_value(raw)
        except Unreadable:
            return self.salvage(raw, depth)

    def put(self, mapping: dict[str, Any], key: str, value: Any) -> None:
        if key in mapping:
            self.repairs.append(_("“%(key)s” is in the header twice; the later value counts.") % {"key": key})
            if isinstance(mapping[key], dict) and isinstance(value, dict):
                value = mapping[key] | value
            elif value is None:
                return
        mapping[key] = value

    def _build(self, event: Any, events: Iterator[Any], depth: int) -> Any:
        if depth > limits.MAX_HEADER_DEPTH:
            raise _too_deep()
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise Unreadable
            value, values, chars = self.anchors[event.anchor]
            self._spend(values, chars)
            if depth + _depth(value) > limits.MAX_HEADER_DEPTH:
                raise _too_deep()
            return value
        before = self.values, self.chars
        self._spend(1, len(getattr(event, "value", "")))
        if isinstance(event, yaml.ScalarEvent):
            value = UNSTORABLE.sub("", event.value) if event.style else _plain(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._build(item, events, depth + 1) for item in _until_end(events)]
        else:
            value = self._mapping(events, depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = value, self.values - before[0], self.chars - before[1]
        return value

    def _mapping(self, events: Iterator[Any], depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        inherited: dict[str, Any] = {}
        for key in _until_end(events):
            if not isinstance(key, yaml.ScalarEvent):
                raise Unreadable
            self._spend(0, len(key.value))
            value = self._build(next(events), events, depth)
            if key.value == "<<" and not key.style and isinstance(value, dict):
                inherited |= value
            else:
                self.put(mapping, UNSTORABLE.sub("", key.value), value)
        return inherited | mapping

    def _spend(self, values: int, chars: int) -> None:
        self.values += values
        self.chars += chars
        if self.values > limits.MAX_HEADER_VALUES or self.chars > limits.MAX_DOCUMENT_BYTES:
            raise _too_many_values()


def _until_end(events: Iterator[Any]) -> Iterator[Any]:
    while not isinstance(event := next(events), yaml.CollectionEndEvent):
        yield event


def _depth(value: Any) -> int:
    if not isinstance(value, dict | list):
        return 0
    return 1 + max(map(_depth, value.values() if isinstance(value, dict) else value), default=0)


def _plain(text: str) -> Any:
    return json.loads(text) if NUMBER.fullmatch(text) else CONSTANTS.get(text.lower(), text)
