"""Tells the values that belong to the job from those of this one run, and writes the latter as `<parameters>`."""

import re
from typing import Any

from conversations.distil import cues
from conversations.distil.evidence import Evidence
from conversations.distil.outputs import GONE, advice, leaves
from conversations.distil.steps import Step
from conversations.distil.values import (
    URL,
    either,
    ends,
    is_number,
    mentions,
    names,
    numbers,
    swap,
    terms,
    tokens,
    whole,
)

MAX_STATEMENTS = 500
NAMED_THING = re.compile(r"[a-z]+(?:[-.][a-z0-9]+)+")
KEY_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|[^\W\dA-Za-z_]+")
# Judged by a key's last word.
VARIES = either(
    r"^(?:ids?|no|name|username|email|phone|mobile|date|time|datetime|day|month|year|period|version|amount|price|total|"
    r"file|path|query|text|messages?|title|subject|body|content|description|service|region|user|to|from|since|until|"
    r"cursor|receiver|sender|location|city|address|customer|app|branch|tag|host|project|domain|start|end|week|sku|uid|topic|dept|team|department)$",
    r"名称|姓名|日期|时间|编号|单号|电话|地$|金额",
)
SETTING = either(
    r"^(?:format|encoding|mode|type|status|state|sort|order|model|unit|size|limit|weight|window|timeout|retries|ttl|"
    r"port|level|scope|accept|priority|visibility|policy|strategy|depth|quality|replicas|days|hours|minutes|seconds|dpi|threshold)$"
)
MODE_KEYS = ("action", "operation", "op", "kind", "domain", "table", "resource")
PLAIN = re.compile(r"[a-z][a-z_:/-]*(?:\d{1,3}[a-z_-]*)?")
# Whatever their key, these name one thing or one moment.
ONE_OFF_FORMS = {
    "email": r"(?<![\w:}.+-])[\w.+-]{1,64}@[\w-]++(?:\.[\w-]++)++(?![:/])",
    "id": r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|"
    r"\b[A-Z]{1,6}[-_]?\d{3,}(?:-\d+)*\b(?<!SHA256)(?<!AES256)|\b\d{6,}[0-9A-Z]{3,}\b|"
    r"(?:(?<=[a-z]/)|(?<=v\d/))\d{3,}+(?=/|$| ?[^ -~])",
    "date": r"(?<!\d)20\d\d[-/年]\d\d?[-/月]\d\d?日?(?:[ T]\d\d:\d\d(?::\d\d)?Z?)?|(?<!\d)20\d\d[01]\d[0-3]\d(?!\d)",
    "month": r"(?<!\d)20\d\d[-/][01]\d(?!\d)",
    "version": r"(?<![\d.])\d+\.\d+\.\d+(?!\.?\d)",
    "phone": r"\(?\b\d{3}\)?[ -]\d{3,4}-\d{4}\b|\b0\d{2,3}-\d{7,8}\b",
    "pod": r"\b[a-z][a-z-]*-[0-9a-f]{8,10}-[a-z0-9]{5}\b",
    "home": r"/(?:home|Users)/[\w.-]+",
}
ONE_OFF_FORM = re.compile("|".join(f"(?P<{name}>{form})" for name, form in ONE_OFF_FORMS.items()), re.ASCII)


class Parameters:
    def __init__(self, evidence: Evidence) -> None:
        steps = evidence.telling
        statements = ends(evidence.statements, MAX_STATEMENTS)
        standing = [one for one in statements if one.stands]
        self.request = evidence.request.sentence if evidence.request else ""
        # What an error asks for is a rule. What it repeats from the call is not.
        advised = [
            " ".join(word for word in said.split() if word.strip(".,;:'\"") not in step.values)
            for step in steps
            if step.status == "failed"
            for said in advice(step.output, step.data)
        ]
        self.ruled = " ".join([URL.sub("", one.text) for one in standing if one.kind == "rule"] + advised)
        self.firmly_ruled = " ".join([one.text for one in standing if cues.RULE.search(one.text)] + advised)
        retired = {step.turn for step in steps if step.status == "failed" and GONE.search(step.output)}
        self.successors = {repeal.replacement for repeal in evidence.repealed.values() if repeal.turn in retired}
        """What took the place of something retired is needed every time, whatever it looks like."""
        self.said = " ".join(one.said for one in statements)
        self.corrected_to = {repeal.replacement for repeal in evidence.repealed.values()}
        self.said_terms = terms(self.said)
        self.one_off: dict[str, str] = {}
        """Each value of this run, and the name that stands for it."""
        self.returned: dict[str, Step] = {}
        """The step whose result first held a value."""
        usual = " ".join(one.said for one in statements if one.kind != "exception")
        self.exceptions = {
            value for one in statements if one.kind == "exception" for value in one.values if not mentions(usual, value)
        }
        for step in steps:
            self._read(step)
        # A service or a machine that the request names, and a step then works on.
        targets = " ".join(step.text.replace(step.action.partition(" ")[0], "") for step in steps)
        named = [one for one in tokens(self.request) if NAMED_THING.fullmatch(one) and mentions(targets, one)]
        for number, token in enumerate(dict.fromkeys(one for one in named if one not in self.one_off), 1):
            if not mentions(" ".join(one.text for one in standing), token):
                self.one_off[token] = "name" if number == 1 else f"name{number}"
        # The 1842 of "review PR 1842", which a command takes under no name. An HTTP status is no such number.
        for value in numbers(evidence.request.clause if evidence.request else ""):
            if (
                re.fullmatch(r"(?![45]0\d$)\d{3,}", value)
                and mentions(targets, value)
                and not mentions(self.ruled, value)
            ):
                self.one_off.setdefault(value, "id")

    def _read(self, step: Step) -> None:
        for key, value in step.fields:
            if not self.is_fixed(key, value, step) and _is_distinctive(str(value)):
                self.one_off.setdefault(str(value), key or "value")
        for key, value in leaves(step.data) if step.status == "worked" and step.data is not None else ():
            text = str(value)
            if (
                _is_distinctive(text)
                and not isinstance(value, bool)
                and not PLAIN.fullmatch(text)
                and not mentions(self.ruled, text)
            ):
                self.returned.setdefault(text, step)
                if last_word(key) not in ("message", "status", "msg") and "://" not in text:
                    self.one_off.setdefault(text, key or "value")

    def is_fixed(self, key: str, value: Any, step: Step) -> bool:
        text, word = str(value), last_word(key)
        if isinstance(value, bool | None) or text.lower() in ("true", "false") or "${" in text:
            return True
        if text in self.successors and mentions(self.said, text) and not VARIES.search(word):
            return True
        if ONE_OFF_FORM.search(text):
            return text not in self.returned and mentions(self.firmly_ruled, text)
        if (place := whole(text).search(self.ruled) if text and text in self.ruled else None) is not None:
            # Named as the value to use, and not as one choice among several.
            return not re.match(r"、|, \w+(?:,| or)| or ", self.ruled[place.end() :])
        if is_number(text) and len(text) > 3 and mentions(self.request, text):
            return False
        if (SETTING.match(word) and len(text) <= 40 and text.isascii()) or (key in MODE_KEYS and text.isalpha()):
            return True
        if step.command:
            was_given = VARIES.search(word) and terms(text) and terms(text) <= self.said_terms
            return not (was_given or text in self.returned or mentions(self.request, text))
        if VARIES.search(word) or text in self.returned:
            return text in self.corrected_to and text.isalpha() and text.islower() and not mentions(self.said, text)
        if text in self.corrected_to:
            return True
        if mentions(self.said, text):
            return f"{key}={text}" in self.said and not mentions(URL.sub("", self.request), text)
        # "Pricing" is the system's name for what the user called the pricing sheet.
        return bool(
            PLAIN.fullmatch(text.lower() if mentions(self.said, text.lower()) else text)
            or text.startswith(("application/", "text/"))
        )

    def generalised(self, text: str, *, in_rule: bool = False) -> str:
        """A rule keeps what it names on purpose, such as the address that every report goes to."""
        for value in sorted((value for value in self.one_off if value in text), key=len, reverse=True):
            if not (in_rule and (is_number(value) or not names(value)) and value not in self.request):
                text = swap(text, value, f"<{self.one_off[value]}>")

        def by_form(match: re.Match[str]) -> str:
            is_meant = match[0] in self.successors or (in_rule and match.lastgroup in ("email", "phone", "version"))
            return match[0] if is_meant or mentions(self.firmly_ruled, match[0]) else f"<{match.lastgroup}>"

        return ONE_OFF_FORM.sub(by_form, text).replace("<home>", "~")

    def without_exceptions(self, command: str) -> str:
        for value in self.exceptions:
            if value in command:
                # The option goes with its value: --skip 3, SKIP=1.
                option = r"(?:--[\w-]+[ =])?" if is_number(value) else ""
                command = re.sub(rf" {option}{re.escape(value)}(?:=\S+)?(?!\S)", "", command)
        return command


def last_word(key: str) -> str:
    return (KEY_PART.findall(key) or [""])[-1].lower()


def _is_distinctive(value: str) -> bool:
    """Safe to replace wherever it occurs: a short number or a common word would also hit other things."""
    if is_number(value):
        return len(value) >= 3 and value not in ("100", "200", "201", "204")
    return (
        2 <= len(value) <= 200 and "${" not in value and not (value.isascii() and value.isalpha() and value.islower())
    )
