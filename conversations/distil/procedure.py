"""The steps that worked, written for the next run: the numbered list, and the API calls."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from conversations.distil import cues
from conversations.distil.evidence import Evidence
from conversations.distil.outputs import MAX_DEPTH, leaves
from conversations.distil.parameters import MODE_KEYS, Parameters, last_word
from conversations.distil.speech import clauses, sentences, without_opener
from conversations.distil.steps import Step
from conversations.distil.values import ends, mentions, swap
from conversations.distil.wording import WORDING

MAX_STEPS = 25
MAX_NAMES = 12
INLINE_CHARS = 200
BLOCK_CHARS = 1500
PARAMETER = re.compile(r"<([\w\u3400-\u9fff-]+)>")
VOCATIVE = re.compile(r",? [A-Z][a-z]+(?=\?)|^[A-Z][a-z]+, |^\w{1,2}(?:先生|女士)，")
ENVELOPE = ("url", "endpoint", "uri", "method", "headers", "timeout")


@dataclass
class Action:
    """Calls that did the same thing, as one step of the handbook."""

    steps: list[Step]
    advice: list[str] = field(default_factory=list)

    @property
    def last(self) -> Step:
        return self.steps[-1]


def code(text: str) -> str:
    return f"`` {text} ``" if "`" in text else f"`{text}`"


class Procedure:
    def __init__(self, evidence: Evidence, parameters: Parameters) -> None:
        self.evidence, self.parameters, self.words = evidence, parameters, WORDING[evidence.language]
        actions: dict[str, Action] = {}
        for step in (step for step in evidence.telling if step.stands):
            key = self._general(step.command[:BLOCK_CHARS]) if step.command else f"{self.label(step)} {_mode(step)}"
            actions.setdefault(key, Action([])).steps.append(step)
        self.actions = list(actions.values())
        if len(self.actions) > MAX_STEPS // 2:
            # Looking around is what a long coding session is mostly made of.
            self.actions = [one for one in self.actions if one.last.url or not one.last.is_lookup] or self.actions
        if len(self.actions) > MAX_STEPS:
            self.actions = ends(list({one.last.action: one for one in self.actions}.values()), MAX_STEPS)

    def label(self, step: Step) -> str:
        """How other sections refer to a step."""
        return code(self._general(step.action) if step.url or step.command else step.tool)

    def numbered(self) -> list[str]:
        """Each entry is a step without its number: what to ask for, the calls, and the report."""
        inputs = self.words["comma"].join(code(f"<{name}>") for name in self._inputs()[:MAX_NAMES])
        opening = self.words["inputs"].format(inputs) if inputs else self.words["material"]
        return [opening, *self.steps(first=2), self.words["report"]]

    def steps(self, first: int | None = None) -> list[str]:
        """The calls, each with the advice that belongs to it. With the first one's number, they refer to each other."""
        number_of: dict[int, int] = {}
        lines: list[str] = []
        for action in self.actions:
            step = action.last
            text, since = self._instruction(action), self._said_before(action.steps[0])
            if step.is_positional:
                lines += (asked := self.questions(since["assistant"]))
                text = self.words["answers"].format(code(step.tool)) if asked else text
            if not step.is_lookup and any(map(cues.ASKS_TO_CONFIRM.search, since["assistant"])):
                text = self.words["confirm"].format(text[0].lower() + text[1:])
            elif (
                first
                and lines
                and not (step.url or step.command or step.is_positional)
                and any(map(_asks_more, since["user"]))
            ):
                text = self.words["on_request"].format(text[0].lower() + text[1:])
            sources = {key: number_of[turn] for key, turn in self._sources(action).items() if turn in number_of}
            if first:
                number_of |= {one.turn: first + len(lines) for one in action.steps}
            lines.append(text + self._remarks(action, sources) + "".join(f"\n   - {one}" for one in action.advice))
        return lines

    def questions(self, replies: list[str]) -> list[str]:
        """What the assistant had to find out, as steps, without the name that it called the user by."""
        asked = [without_opener(one) for reply in replies for one in sentences(reply)]
        asked = [VOCATIVE.sub("", self._general(one)) for one in asked if cues.ASKS_FOR_DETAIL.search(one)]
        return [self.words["ask"].format(self.words["quote"].format(one)) for one in dict.fromkeys(asked)][:MAX_NAMES]

    def _inputs(self) -> list[str]:
        """The parameters that the user supplied, as against those that a step returned or the agent worked out."""
        inputs: dict[str, None] = {}
        for action in (one for one in self.actions if not one.last.is_positional):
            values = {} if action.last.command else {key: str(value) for key, value in action.last.fields}
            for name in PARAMETER.findall(self._instruction(action) + self._request(action)) + list(values):
                is_open = name not in values or not self.parameters.is_fixed(name, values[name], action.last)
                is_given = (
                    name not in values or action is self.actions[0] or mentions(self.parameters.said, values[name])
                )
                if (
                    name
                    and is_open
                    and is_given
                    and name not in self._sources(action)
                    and not self._is_paged(action, name)
                ):
                    inputs[name] = None
        return list(inputs)

    def api_calls(self) -> list[str]:
        lines = []
        for action in (action for action in self.actions if action.last.url):
            lines.append(f"- {code(f'{action.last.method} {self._url(action)}')}")
            headers = action.last.arguments.get("headers")
            if isinstance(headers, dict) and headers:
                shown = [code(f"{key}: {self._value(key, [value], action.last)}") for key, value in headers.items()]
                lines.append("  - " + self.words["headers"].format(self.words["comma"].join(shown)))
            if body := self._request(action):
                lines.append("  - " + self.words["body"].format(code(body)))
            if returned := self._returned(action.last):
                lines.append("  - " + self.words["returns"].format(returned))
        return lines

    def _instruction(self, action: Action) -> str:
        step = action.last
        if step.url:
            return self.words["call"].format(code(f"{step.method} {self._url(action)}"))
        if step.command:
            command = self._general(step.command[:BLOCK_CHARS].strip())
            if "\n" not in command and len(command) <= INLINE_CHARS * 2:
                return self.words["run"].format(code(command))
            return self.words["run_block"] + "".join(f"\n   {line}" for line in ["````", *command.split("\n"), "````"])
        sent = {
            key: value
            for one in action.steps
            if isinstance(one.arguments, dict)
            for key, value in one.arguments.items()
        }
        shown = []
        for key, value in list(sent.items())[:MAX_NAMES]:
            template = self._template(key, [one.arguments[key] for one in action.steps if key in one.arguments], step)
            written = template if isinstance(template, str) else json.dumps(template, ensure_ascii=False)
            is_open = written.strip('["]') == f"<{key}>" or len(written) > INLINE_CHARS or value is None
            shown.append(code(key if is_open else f"{key}={written}"))
        arguments = self.words["comma"].join(shown)
        return self.words["call_with" if shown else "call"].format(
            code(step.tool), tool=code(step.tool), arguments=arguments
        )

    def _remarks(self, action: Action, sources: dict[str, int]) -> str:
        by_step: dict[int, list[str]] = {}
        for name, number in sources.items():
            by_step.setdefault(number, []).append(code(name))
        taken = [self.words["source"].format(names=self.words["comma"].join(v), step=k) for k, v in by_step.items()]
        remarks = self.words["sources"].format(self.words["comma"].join(taken)) if taken else ""
        cursor = next((key for key, _value in leaves(action.last.data) if re.search("next|cursor", key, re.I)), "")
        if len({step.text for step in action.steps}) > 1 and not action.last.command:
            remarks += self.words["paging"].format(code(cursor)) if cursor else self.words["repeat"]
        return "" if "\n" in action.last.command.strip() else remarks

    def _sources(self, action: Action) -> dict[str, int]:
        """The turn of the step that supplied each value which the user did not."""
        sources = {}
        in_path = [(self.parameters.one_off.get(part, ""), part) for part in action.last.path.split("/")]
        for key, value in [*in_path, *action.last.fields]:
            source = self.parameters.returned.get(str(value))
            if key and source and source.turn < action.steps[0].turn and not mentions(self.parameters.said, str(value)):
                sources[key] = source.turn
        return sources

    def _is_paged(self, action: Action, name: str) -> bool:
        return len(action.steps) > 1 and last_word(name) in ("cursor", "token", "page", "offset")

    def _url(self, action: Action) -> str:
        step = action.last
        address, _mark, query = step.url.partition("?")
        pairs = [pair.partition("=") for pair in query.split("&") if pair]
        query = "&".join(f"{key}{equals}{equals and self._value(key, [value], step)}" for key, equals, value in pairs)
        return self._general(address) + (f"?{query}" if query else "")

    def _request(self, action: Action) -> str:
        if not action.last.url:
            return ""
        body = _body(action.last)
        if isinstance(body, str):
            return self._general(body)[:BLOCK_CHARS]
        bodies = [one for one in map(_body, action.steps[-MAX_NAMES:]) if type(one) is type(body)]
        text = json.dumps(self._template("", bodies, action.last), ensure_ascii=False)[:BLOCK_CHARS] if body else ""
        for key in {key for key, value in leaves(body) if isinstance(value, int | float)}:
            text = text.replace(f'"<{key}>"', f"<{key}>")
        return text

    def _template(self, key: str, values: list[Any], step: Step, depth: int = 0) -> Any:
        """One value that stands for all that were sent under a key."""
        if depth < MAX_DEPTH and all(isinstance(value, dict) for value in values):
            keys = dict.fromkeys(name for value in values for name in value)
            return {k: self._template(k, [value[k] for value in values if k in value], step, depth + 1) for k in keys}
        if depth < MAX_DEPTH and all(isinstance(value, list) for value in values):
            items = [item for value in values for item in value if str(item) not in self.parameters.exceptions]
            if items and all(isinstance(item, str) and self.parameters.is_fixed(key, item, step) for item in items):
                return list(dict.fromkeys(map(self._general, items)))
            return [self._template(key, items[:50], step, depth + 1)] if items else []
        return self._value(key, values, step)

    def _value(self, key: str, values: list[Any], step: Step) -> Any:
        values = [self.evidence.brought_up_to_date(value) if isinstance(value, str) else value for value in values]
        choices = list(dict.fromkeys(map(str, values)))
        dead = any(self.evidence.forbidden_in(one) or one in self.parameters.exceptions for one in choices)
        if dead or not all(self.parameters.is_fixed(key, value, step) for value in values):
            inside = self.parameters.generalised(choices[0])
            is_pattern = len(choices) == 1 and re.fullmatch(r"[a-z]+[-_]<\w+>[.\w]*", inside)
            return inside if is_pattern else f"<{key or 'value'}>"
        return values[0] if len(choices) == 1 else " | ".join(choices[:MAX_NAMES])

    def _general(self, text: str) -> str:
        text = self.parameters.without_exceptions(self.evidence.brought_up_to_date(text))
        for value in self.evidence.forbidden_in(text):
            text = swap(text, f" {value}", "") if value.startswith("-") else swap(text, value, "<value>")
        return self.parameters.generalised(text)

    def _returned(self, step: Step) -> str:
        keys = dict.fromkeys(key for key, _value in leaves(step.data) if re.fullmatch(r"[^\W\d]{2}\w*", key))
        keys |= dict.fromkeys(step.data) if isinstance(step.data, dict) and len(step.data) <= MAX_NAMES else {}
        usable = [key for key in keys if self._general(key) == key]
        return self.words["comma"].join(map(code, usable[:MAX_NAMES]))

    def _said_before(self, step: Step) -> dict[str, list[str]]:
        """What each side said between the step before and this one."""
        start = max((one.turn for one in self.evidence.worked if one.turn < step.turn), default=-1)
        since = [message for turn, message in self.evidence.turns if start < turn < step.turn and message["content"]]
        return {role: [one["content"] for one in since if one["role"] == role] for role in ("user", "assistant")}


def _body(step: Step) -> Any:
    sent = {key: value for key, value in step.arguments.items() if key not in ENVELOPE}
    return next(iter(sent.values())) if len(sent) == 1 else sent


def _mode(step: Step) -> str:
    """A tool that does several things is told which by a leading argument such as `action`."""
    key, value = step.fields[0] if step.fields and not step.url else ("", "")
    return str(value) if key in MODE_KEYS else ""


def _asks_more(text: str) -> bool:
    """A further wish, which the next user may not have."""
    parts = [without_opener(clause) for one in sentences(text) for clause in clauses(one)]
    return bool(cues.QUESTION.search(text) or any(map(cues.POLITE.match, parts))) and not cues.CORRECTION.search(text)
