"""Is every address, field name and number in a draft borne out by the evidence?"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from conversations.distil.evidence import Evidence
from conversations.distil.outputs import leaves
from conversations.distil.values import NUMERAL, TECHNICAL, URL, either, in_digits, mentions, numbers, tokens
from skills.pack.code import INLINE_CODE, fenced_spans
from skills.pack.document import Document
from skills.pack.merge import LIST_MARK, line_key
from skills.pack.trigger_notes import QUOTED

# <order_id>, {id}, {{name}}, ${TOKEN}, $TOKEN and /:id stand for a value, and claim none.
STAND_IN = re.compile(r"<[^<>\n]{1,60}>|\$?\{\{?[\w .-]{1,60}\}\}?|\$[A-Z_]{2,}|(?<=/):\w+|\.{3}|…|(?<=[/_.-])\*(?!\*)")
# The names of formats and standards, which hold no value either.
NOTATION = re.compile(
    r"(?<![A-Za-z])(?:(?i:yyyy(?:[-/]?mm(?:[-/]?dd)?)?|(?:dd|mm)/(?:dd|mm)/yyyy|hh:mm(?::ss)?|[1-5]xx)|"
    r"v?X\.Y(?:\.Z)?|(?:ISO|RFC)[ -]?[\d-]+|2FA|T[-+]1)(?![A-Za-z0-9])"
)
# In prose, GitHub and WebSocket are names of things, where pageSize is a field's.
PROPER_NOUN = re.compile(r"(?:[A-Z]+[a-z]+)+[A-Z]*|(?:i|mac)[A-Z][A-Za-z]+")
HALF_DAY = either(r"\b(\d\d?)(:\d\d)? ?([ap])\.?m\b", r"([上下]午|晚上) ?(\d\d?) ?点(?![半\d])")
NUMBERING = either(
    r"^#+ *[\d.]+|\b(?:steps?|rules?|section) \d+(?:(?:[-–, ]|and|to)+\d+\b)*", r"第\s*\d+\s*步|步骤\s*\d+"
)
TRIGGER_EXAMPLE = either(r"\b(?:says?|asks?|trigger\w*|applicable|use when|not for)\b", r"用户.{0,4}[说问]|触发|适用")
PROSE_FENCE = re.compile(r"\W*(?:text|txt|markdown|md)\s*$")
HAS_LETTERS = re.compile("[A-Za-z]{2}")
# The grammar of requests and commands, which a writer may bring along.
SYNTAX = frozenset(
    """get post put patch delete head http https curl json bash sh shell sql true false null none authorization bearer
    basic content-type accept application/json url api id ok and or not if then else string integer number boolean
    select from where join left on as is in --header --data --request utf-8 base64""".split()  # noqa: SIM905
)
# Nought is "none", and the exit code of whatever worked, so any text bears it out.
NUMBER_WORDS = {
    "0": "", "1": "one|once|single", "2": "two|twice|both", "3": "three", "4": "four", "5": "five", "6": "six",
    "7": "seven|a week", "8": "eight", "9": "nine", "10": "ten|tenth", "12": "twelve", "15": "fifteen", "20": "twenty",
    "30": "thirty|half an hour", "40": "forty", "50": "fifty|half", "60": "sixty", "90": "ninety", "100": "hundred",
}  # fmt: skip


@dataclass(frozen=True)
class Problem:
    line: int
    """Counted from 0."""
    value: str
    kind: str
    """One of "invented", "repealed" and "injected"."""


class Grounding:
    def __init__(self, evidence: Evidence, current: Document | None = None) -> None:
        self.evidence = evidence
        self.written = set(map(line_key, current.body.split("\n"))) if current else set()
        self.texts = [text for _turn, text in evidence.passages]
        self.texts += [current.name, current.description, current.body] if current else []
        self.texts += [_on_the_clock(time) for text in self.texts for time in HALF_DAY.finditer(text)]
        self.texts += [in_digits(found[0]) for text in self.texts for found in NUMERAL.finditer(text)]
        self.occurs = cache(self._occurs)

    def problems(self, body: str) -> list[Problem]:
        found = []
        for number, (line, is_code) in enumerate(_lines(body)):
            taken_back = [one for one in self.evidence.forbidden_in(line) if not self._is_contrast(one, line)]
            found += [
                Problem(number, one, "repealed" if one in self.evidence.repealed else "injected") for one in taken_back
            ]
            if not taken_back and line_key(line) not in self.written:
                found += [Problem(number, claim, "invented") for claim in self.unsupported(line, is_code=is_code)]
        return found

    def _is_contrast(self, value: str, line: str) -> bool:
        """A common word beside the one that replaced it: "economy, and business only on long flights"."""
        repeal = self.evidence.repealed.get(value)
        return bool(repeal and value.isalpha() and f"`{value}`" not in line and mentions(line, repeal.replacement))

    def unsupported(self, line: str, *, is_code: bool = False) -> list[str]:
        return [claim for claim in dict.fromkeys(_claims(line, is_code=is_code)) if not self.occurs(claim)]

    def _occurs(self, claim: str) -> bool:
        if URL.match(claim) or "/" in claim:
            return self._address_occurs(claim)
        if numbers(claim) == [claim]:
            return self._number_occurs(claim)
        # What stands beside a stand-in, as in <name>.csv and orders_<date>, is part of a longer name.
        before, after = "(?<![A-Za-z0-9_])" * (claim[0] not in "._-"), "(?![A-Za-z0-9_])" * (claim[-1] != "_")
        pattern = re.compile(before + re.escape(claim) + after, re.IGNORECASE)
        if any(claim in text and pattern.search(text) for text in self.texts):
            return True
        # records.invoice_no is a path through two fields, and a plain word may have been capitalised.
        parts = claim.split(".")
        if len(parts) > 1 and (not re.fullmatch(r"[a-z]{2,4}|\d+", parts[-1]) or self._is_key(parts[-1])):
            return all(self.occurs(part) for part in parts if part)
        return not TECHNICAL.search(claim) and any(pattern.search(text) for text in self.texts)

    def _is_key(self, name: str) -> bool:
        return any(name == key for step in self.evidence.telling for key, _value in step.fields + leaves(step.data))

    def _number_occurs(self, number: str) -> bool:
        bare = number.replace(",", "")
        forms = {
            number,
            bare,
            f"0{bare}",
            bare.removeprefix("0") or bare,
            f"{int(bare):,}" if bare.isdigit() and len(bare) < 20 else bare.rstrip("0").rstrip("."),
        }
        if any(mentions(text, form) for form in forms for text in self.texts):
            return True
        in_words = either(rf"\b(?:{NUMBER_WORDS.get(bare, '(?!)')})\b")
        return any(in_words.search(text) for text in self.texts)

    def _address_occurs(self, claim: str) -> bool:
        """The host and the path may come from different turns. A stand-in matches one part of the path."""
        address, _mark, query = claim.split("://")[-1].partition("?")
        host, slash, path = address.partition("/") if "://" in claim else ("", "", address)
        path = (slash + path).rstrip("/")
        path_pattern = r"[^/\s\"?]+".join(map(re.escape, path.split("~~")))
        whole = re.compile(re.escape(host) + path_pattern + r"(?![\w-])")
        alone = re.compile(rf"(?<![\w/.-]){path_pattern}(?![\w-])")
        fixed = max(path.split("~~"), key=len)
        places = [text for text in self.texts if fixed in text]
        if "~~" in host:
            found = any(re.search(path_pattern, text) for text in places)
        else:
            found = any(map(whole.search, places))
            found = found or (any(host in text for text in self.texts) and any(map(alone.search, places)))
        return found and all(self.occurs(part) for part in re.split("[=&]", query) if part and "~~" not in part)


def _on_the_clock(time: re.Match[str]) -> str:
    """3 pm and 下午 3 点 are 15:00."""
    is_late = (time[3] or "").lower() == "p" or time[4] in ("下午", "晚上")
    return f" {int(time[1] or time[5]) % 12 + 12 * is_late}{time[2] or ':00'} "


def _lines(body: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is code. A fence itself claims nothing."""
    spans = [span for span in fenced_spans(body) if not PROSE_FENCE.match(body[span[0] : span[1]].partition("\n")[0])]
    offset = 0
    for line in body.split("\n"):
        while spans and spans[0][1] < offset:
            spans.pop(0)
        is_fence = line.strip().startswith(("```", "~~~"))
        yield "" if is_fence else line, bool(spans) and spans[0][0] <= offset and not line.strip().startswith("#")
        offset += len(line) + 1


def _claims(line: str, *, is_code: bool) -> Iterator[str]:
    line = NUMBERING.sub(" ", LIST_MARK.sub("", line))
    if TRIGGER_EXAMPLE.search(line) and not is_code:
        line = QUOTED.sub(lambda example: " ".join(URL.findall(example[0])), line)
    line = HALF_DAY.sub(_on_the_clock, NOTATION.sub("~~", STAND_IN.sub("~~", line)))
    in_code = set(tokens(line if is_code else " ".join(INLINE_CODE.findall(line))))
    for token in tokens(line):
        name = token if "/" in token else token.strip("{}~")
        is_name = TECHNICAL.search(name) and (
            name.startswith(("/", "~")) or "." in name or "/" not in name or "_" in name
        )
        if (
            name.lower() in SYNTAX
            or not HAS_LETTERS.search(name)
            or (token not in in_code and PROPER_NOUN.fullmatch(name))
        ):
            continue
        if "/" in name and not URL.match(name) and "." not in name and not name.startswith("/"):
            # "created/duplicates" is two names.
            parts = filter(None, name.split("/"))
            yield from (part for part in parts if "~~" not in part and (token in in_code or "_" in part))
        elif (is_name or token in in_code) and ("/" in name or "~~" not in name):
            yield name
    yield from numbers(URL.sub(" ", line))
