"""Secrets in free wording: a word that looks like one by itself, in a sentence that speaks of one."""

import re
from collections.abc import Iterator

from skills.pack.secret_names import Label
from skills.pack.secret_values import DIGIT, Candidate, judge_password, judge_token

REACH_BEFORE, REACH_AFTER, LONGEST = 60, 70, 200
# A sentence ends at a stop, a blank line or the end of a JSON string, unless the next field is the label's `value`.
STOP = re.compile(r"""。|[.!?] |\n\n|\\n\\n|"[,\]}](?! ?\\*"value)""", re.IGNORECASE)
LINE_BREAK = re.compile(r"\n|\\n")
# Printable ASCII without quotes, brackets and separators, and what stands right before it.
WORD = re.compile(r"(?P<lead>\\[nrt]|[^!#-&*+\--9?-Z^_a-z~\\])(?P<value>[!#-&*+\--9?-Z^_a-z~]{8,}+={0,2})")
# The word is given as something else: order_id=…, commit …, 订单号是….
OTHER_LABEL = re.compile(
    r"(?:id|commit|sha\d*|hash|order|ticket|user(?:name)?|account|name|version|host|file|model|branch|号|名|户|版本)"
    r"(?: is|是|为)?[\\\"'`:：= ]*$|(?<!value)\\*[\"']?=\\*[\"']?$|[:/]$",
    re.IGNORECASE,
)
# Lower case with two digits, and a capital or a sign: Maple4821, autumn#26.
TYPED_PASSWORD = re.compile(r"(?=.*[a-z])(?=.*[A-Z!@#$%^&*])(?:(?=.*\d.*\d)|(?=.*\d)(?=.*[!@#$%^&*]))[^/]{8,64}")


def nearby_secrets(text: str, start: int, end: int, label: Label) -> Iterator[Candidate]:
    """The nearest such word after the label at `start:end`, or else before it on the same line."""
    if not DIGIT.search(text, max(0, start - REACH_BEFORE), end + REACH_AFTER + 20):
        return
    stop = STOP.search(text, end, end + REACH_AFTER)
    for word in WORD.finditer(text, end, stop.start() if stop else end + REACH_AFTER + LONGEST):
        if word.start() < end + REACH_AFTER and (found := _judged(text, word, label)):
            lines = len(LINE_BREAK.findall(text, end, found.start))
            if lines == 0 or (lines == 1 and re.fullmatch(r"\s*(?:value: ?\W*)?", _line_start(text, end, found.start))):
                yield found
                return
    floor = max(0, start - REACH_BEFORE)
    lead = " " + text[floor:start] if floor == 0 else text[floor:start]
    for word in reversed(list(WORD.finditer(lead))):
        if STOP.search(lead, word.end() - 1) or LINE_BREAK.search(lead, word.end()):
            return
        if word.end() < len(lead) and (found := _judged(lead, word, label)):
            shift = start - len(lead)
            yield found._replace(start=found.start + shift, end=found.end + shift)
            return


def _line_start(text: str, floor: int, position: int) -> str:
    return LINE_BREAK.split(text[floor:position])[-1]


def _judged(text: str, word: re.Match[str], label: Label) -> Candidate | None:
    value, start = word["value"].rstrip(".?"), word.start("value")
    if not any(map(str.isdigit, value)) or not any(map(str.isalpha, value)) or word["value"].endswith("..."):
        return None
    if label.kind in ("password", "login"):
        looks_secret = TYPED_PASSWORD.fullmatch(value) and judge_password(value, stated=False) is not None
    else:
        looks_secret = len(value) >= 24 and value.count("/") < 2 and "." not in value and judge_token(value)
    if not looks_secret or re.search(r"\.[a-z]{2,8}$", value) or OTHER_LABEL.search(text[max(0, start - 16) : start]):
        return None
    return Candidate(start, start + len(value), label.name, certain=False)
