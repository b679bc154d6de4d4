"""Is every address, field name and number in a draft borne out by the evidence?"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from conversations.distil.evidence import Evidence
from conversations.distil.values import TECHNICAL, URL, either, mentions, numbers, tokens
from skills.pack.code import INLINE_CODE, fenced_spans
from skills.pack.document import Document
from skills.pack.merge import LIST_MARK, line_key
from skills.pack.trigger_notes import QUOTED

# <order_id>, {id}, {{name}}, ${TOKEN}, $TOKEN and /:id stand for a value, and claim none.
STAND_IN = re.compile(r"<[^<>\n]{1,60}>|\$?\{\{?[\w .-]{1,60}\}\}?|\$[A-Z_]{2,}|(?<=/):\w+|\.{3}|…")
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
    select from where join left on as is in --header --data --request""".split()  # noqa: SIM905
)
NUMBER_WORDS = {
    "1": "one|once|single|一", "2": "two|twice|both|二|两", "3": "three|三", "4": "four|四", "5": "five|五",
    "6": "six|六", "7": "seven|七", "8": "eight|八", "9": "nine|九", "10": "ten|十", "12": "twelve|十二",
    "15": "fifteen|十五", "20": "twenty|二十", "30": "thirty|三十", "100": "hundred|一百",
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
        self.occurs = cache(self._occurs)

    def problems(self, body: str) -> list[Problem]:
        found = []
        for number, (line, is_code) in enumerate(_lines(body)):
            taken_back = self.evidence.forbidden_in(line)
            found += [
                Problem(number, one, "repealed" if one in self.evidence.repealed else "injected") for one in taken_back
            ]
            if not taken_back and line_key(line) not in self.written:
                found += [Problem(number, claim, "invented") for claim in self.unsupported(line, is_code=is_code)]
        return found

    def unsupported(self, line: str, *, is_code: bool = False) -> list[str]:
        return [claim for claim in dict.fromkeys(_claims(line, is_code=is_code)) if not self.occurs(claim)]

    def _occurs(self, claim: str) -> bool:
        if URL.match(claim) or "/" in claim:
            return self._address_occurs(claim)
        if numbers(claim) == [claim]:
            return self._number_occurs(claim)
        pattern = re.compile(rf"(?<![A-Za-z0-9_]){re.escape(claim)}(?![A-Za-z0-9_])", re.IGNORECASE)
        if any(claim in text and pattern.search(text) for text in self.texts):
            return True
        # records.invoice_no is a path through two fields, and a plain word may have been capitalised.
        parts = claim.split(".")
        if len(parts) > 1 and not re.fullmatch(r"[a-z]{2,4}|\d+", parts[-1]):
            return all(self.occurs(part) for part in parts if part)
        return not TECHNICAL.search(claim) and any(pattern.search(text) for text in self.texts)

    def _number_occurs(self, number: str) -> bool:
        bare = number.replace(",", "")
        forms = {number, bare, f"{int(bare):,}" if bare.isdigit() and len(bare) < 20 else bare.rstrip("0").rstrip(".")}
        if any(mentions(text, form) for form in forms for text in self.texts):
            return True
        in_words = either(
            *(rf"\b{word}\b" if word.isascii() else word for word in NUMBER_WORDS.get(bare, "(?!)").split("|"))
        )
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
    line = STAND_IN.sub("~~", line)
    in_code = set(tokens(line if is_code else " ".join(INLINE_CODE.findall(line))))
    for token in tokens(line):
        name = token if "/" in token else token.strip("{}~")
        is_name = TECHNICAL.search(name) and (
            name.startswith(("/", "~")) or "." in name or "/" not in name or "_" in name
        )
        if name.lower() in SYNTAX or not HAS_LETTERS.search(name):
            continue
        if "/" in name and not URL.match(name) and "." not in name and not name.startswith("/"):
            # "created/duplicates" is two names.
            yield from (part for part in name.split("/") if "~~" not in part and (token in in_code or "_" in part))
        elif (is_name or token in in_code) and ("/" in name or "~~" not in name):
            yield name
    yield from numbers(URL.sub(" ", line))
