"""SKILL.md: a header between `---` lines, then the body."""

import re
from dataclasses import dataclass, field
from typing import Any

from cadau.errors import Invalid
from cadau.i18n import gettext as _
from skills.pack import limits, portable
from skills.pack.code import blank_fences, fence_lines
from skills.pack.header import read_header
from skills.pack.secrets import mask
from skills.pack.text import UNSTORABLE, excerpt, unix_lines
from skills.pack.thinking import strip_thinking

PERMISSION_KINDS = ("tools", "secrets")
DASHES = re.compile(r"^[^\S\n]{0,3}-{3,}+[^\S\n]*+$", re.MULTILINE)
CLOSING_DASHES = re.compile(r"^(?:-{3,}+|\.\.\.)[^\S\n]*+$", re.MULTILINE)
# Where a header ends that has no closing line: at dashes that touch other text, or at a title after a blank line.
LOOSE_END = re.compile(r"^[ \t]++---[ \t]*$|^---++[ \t]*|(?<=[^\s-])[ \t]?---$|(?<=\n\n)(?=#{1,3} )", re.MULTILINE)
# Keys that went through a translator or a rich-text editor: **名称：** or **description:**.
DRESSED_KEY = re.compile(
    r"^(?:\*\*)?(名称|描述|(?<=\*)name|(?<=\*)description)(?:\*\*)?[:：](?:\*\*)?(.*)", re.MULTILINE
)
KEY_NAMES = {"名称": "name", "描述": "description"}
OWN_KEY = re.compile(r"""^[^\S\n]{0,8}["'*]{0,2}(?:name|description|名称|描述)["'*]{0,2}[ \t]*[:：]""", re.I | re.M)
STARTS_WITH_KEY = re.compile(r"\s*+\*{0,2}[\w-]++[ \t]*[:：]")
COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
PREAMBLE_CHARS = 6000


@dataclass(frozen=True)
class Document:
    name: str
    description: str
    body: str
    permissions: dict[str, list[str]] = field(default_factory=dict)
    extra: dict[str, Any] = field(default_factory=dict)
    """Header keys that mean nothing to Cadau, kept for the clients that know them."""


@dataclass(frozen=True)
class Reading:
    document: Document
    repairs: list[str]
    slug: str
    """The header's own `name`, which in an exported skill is its slug."""
    body_line: int
    """The line of the file on which the body starts."""
    key_lines: dict[str, int]


def parse(text: str, fallback_name: str = "") -> Document:
    return read(text, fallback_name).document


def parse_reply(text: str, fallback_name: str = "") -> Document:
    """A document that a model wrote, without its thinking, its chatter or the code fence around it."""
    text = strip_thinking(unix_lines(text))
    start = _opening(text).start()
    fences = list(fence_lines(text))
    inside = [fence for fence in fences if fence.start() > start]
    if (len(fences) - len(inside)) % 2 and inside:
        header_end = _closing(text, _opening(text).end(), [])[1]
        if text[header_end : inside[0].end()].strip(" \n`~") or not text[inside[0].end() :].strip():
            return parse(text[start : inside[-1].start()], fallback_name)
        return parse(text[start:header_end] + text[inside[0].end() :], fallback_name)
    return parse(text[start:], fallback_name)


def read(text: str, fallback_name: str = "") -> Reading:
    text = unix_lines(text).lstrip("\ufeff")
    repairs: list[str] = []
    if UNSTORABLE.search(text):
        text = UNSTORABLE.sub("", text)
        repairs.append(_("Left out zero bytes, which are not text."))
    opening = _opening(text)
    header_end, body_start = _closing(text, opening.end(), repairs)
    header = text[opening.end() : header_end]
    if not re.search(r"^(?:name|description):", header, re.MULTILINE):
        header = DRESSED_KEY.sub(_plain_key, header)
    values = read_header(header, repairs)
    slug = _flatten(values.get("name"))
    described = bool(_flatten(values.get("description")).strip())  # An exported skill may be restored to none.
    values, exported_permissions = portable.restore(values)
    body = _with_preamble(text[: opening.start()], text[body_start:].removeprefix("\n"), repairs)

    name = " ".join(_flatten(values.pop("name", None)).splitlines()).strip()
    if not name:
        name = fallback_name or _first_line(body, titles=True)
        if not name:
            raise Invalid(_("The header has no name. Add a line such as “name: my-skill”."), field="name")
        repairs.append(_("The header has no name, so the skill is called “%(name)s”.") % {"name": name})
    description = _flatten(values.pop("description", None)).strip()
    if not description and not described:
        description = _first_line(body, titles=False) or name
        repairs.append(_("The header has no description, so the body's first paragraph stands in for it."))
    permissions = _take_permissions({"permissions": exported_permissions}) | _take_permissions(values)
    document = Document(name, description, body, permissions, values)
    limits.check_document(document)
    numbered = enumerate(header.split("\n"), text.count("\n", 0, opening.end()) + 1)
    key_lines = {line.partition(":")[0]: number for number, line in numbered}
    return Reading(document, list(dict.fromkeys(repairs)), slug, text.count("\n") - body.count("\n") + 1, key_lines)


def _plain_key(line: re.Match[str]) -> str:
    value = line[2].strip()
    return f"{KEY_NAMES.get(line[1], line[1])}: {value.removesuffix('**') if value.count('**') % 2 else value}"


def _opening(text: str) -> re.Match[str]:
    """The dashes that open the header. Two of three signs tell them from a rule: they come first, a key follows,
    a name or description follows."""
    rules = list(DASHES.finditer(text, 0, PREAMBLE_CHARS))
    for rule, end in zip(rules, [*(rule.start() for rule in rules[1:]), PREAMBLE_CHARS], strict=False):
        above, block = text[: rule.start()], text[rule.end() : end]
        if STARTS_WITH_KEY.match(above) and OWN_KEY.search(above):
            break
        signs = (not above.strip(), OWN_KEY.search(block), STARTS_WITH_KEY.match(block) or block.startswith("\n{"))
        if sum(map(bool, signs)) >= 2:
            return rule
    if OWN_KEY.search(text, 0, rules[0].start() if rules else 500):
        raise Invalid(_("The header has no opening “---”. Put a line of three dashes above it."))
    raise Invalid(_("SKILL.md has no header. Start it with “---”, a name, a description and another “---”."))


def _closing(text: str, start: int, repairs: list[str]) -> tuple[int, int]:
    """Where the header ends and the body starts."""
    closing = CLOSING_DASHES.search(text, start)
    loose = LOOSE_END.search(text, start, closing.start() if closing else len(text))
    if closing and not (loose and _ends_early(text[start : loose.start()], text[loose.end() : closing.start()])):
        return closing.span()
    repairs.append(_("The header has no closing “---” on a line of its own."))
    if loose and "```" not in text[start : loose.start()]:
        return loose.span()
    gap = re.compile(r"\n(?=\n|```|# )|\Z").search(text, start + 1)
    return gap.span() if gap else (len(text), len(text))


def _ends_early(header: str, rest: str) -> bool:
    """Whether the dashes further down are a rule in the body: Markdown comes before them, not more keys."""
    lines = [line for line in rest.split("\n") if line.strip() and line[0] not in " \t-"]
    prose = [line for line in lines if not STARTS_WITH_KEY.match(line) and not line.startswith("# ")]
    return bool(prose) and "```" not in header and not OWN_KEY.match(rest) and not STARTS_WITH_KEY.match(lines[0])


def _with_preamble(above: str, body: str, repairs: list[str]) -> str:
    """A title, comment or fence above the header is dropped. Anything longer is content, and leads the body."""
    fences = list(fence_lines(above))
    if len(fences) % 2:
        above = above[: fences[-1].start()] + above[fences[-1].end() :]
        repairs.append(_("Left out the code fence above the header."))
        first, _newline, rest = body.lstrip("\n").partition("\n")
        if first.strip() == fences[-1]["mark"]:
            body = rest
    above = above.strip()
    if "\n" in COMMENT.sub("", above).strip():
        repairs.append(_("Moved the text above the header to the start of the body."))
        return f"{above}\n\n{body}"
    if above:
        repairs.append(_("Left out the text above the header: “%(text)s”.") % {"text": excerpt(mask(above).text)})
    return body


def _flatten(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(map(_flatten, value))
    if isinstance(value, dict):
        return "\n".join(f"{key}: {_flatten(item)}" for key, item in value.items())
    return "" if value is None else str(value)


def _first_line(body: str, *, titles: bool) -> str:
    lines = (line.strip() for line in blank_fences(body[:PREAMBLE_CHARS]).split("\n"))
    wanted = (line for line in lines if any(map(str.isalpha, line)) and line.startswith("#") == titles)
    return excerpt(next(wanted, "").lstrip("#> "), limits.MAX_NAME_CHARS if titles else 500)


def _take_permissions(values: dict[str, Any]) -> dict[str, list[str]]:
    """Move tool and secret names out of the header. Other clients' kinds of permission stay in it."""
    declared = values.get("permissions")
    if not isinstance(declared, dict) or not declared:
        return {}
    permissions, others = {}, {}
    for kind, names in declared.items():
        names = re.findall(r"[^\s,，]+", names) if isinstance(names, str) and kind in PERMISSION_KINDS else names
        if kind not in PERMISSION_KINDS or not isinstance(names, list | None):
            others[kind] = names
        elif names:
            permissions[kind] = list(dict.fromkeys(map(_flatten, names)))
    values["permissions"] = others
    if not others:
        del values["permissions"]
    return permissions
