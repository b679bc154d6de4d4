"""The draft that needs no model: the steps that worked, the user's rules, and how to tell success from failure."""

import re
from collections.abc import Iterator

from conversations.distil import cues, outputs, triggers
from conversations.distil.evidence import Evidence
from conversations.distil.parameters import Parameters, last_word
from conversations.distil.procedure import Procedure, code
from conversations.distil.speech import CLAUSE_END, Statement, sentences, without_opener
from conversations.distil.steps import Step
from conversations.distil.values import TOKEN, ends, mentions, names, numbers, overlap, terms
from conversations.distil.wording import WORDING
from skills.pack.document import Document
from skills.pack.secrets import PLACEHOLDER
from skills.pack.sections import SECTION_NAMES
from skills.pack.slugs import HAN

MAX_RULES = 60
MAX_SIGNALS = 8
STATE_KEYS = ("status", "state", "ok", "success", "result")
HEADING = re.compile(r"^(?:\*\*([^*\n]{2,40})\*\*|#{1,4} (.{2,40})|【([^】\n]{2,20})】)[:：]?$", re.MULTILINE)
NUMBERED_STEP = re.compile(r"^\d{1,2}[.、)] ?(.{4,300})$", re.MULTILINE)
# Braces with quotes inside, or a whole line of shell, are code as they stand.
CODE = re.compile(rf"`[^`]*`|\{{\".*\}}|^(?:export|curl) .*|(?:<[^<>\s]+>|{TOKEN.pattern})++", re.ASCII)


class Handbook:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.words = evidence, WORDING[evidence.language]
        self.parameters = Parameters(evidence)
        self.procedure = Procedure(evidence, self.parameters)
        self.rules: list[str] = []
        self.done: list[str] = []
        self.failure: list[str] = []
        self._sort_statements()
        self._read_errors()
        self._read_replies()

    def document(self, name: str = "") -> Document:
        phrases = triggers.trigger_phrases(self.evidence, self.parameters, name)
        name = name or triggers.name_from(phrases[0])
        body = "\n".join(filter(None, [f"# {name}\n", *map(self.section, SECTION_NAMES)]))
        notes = [line(self.evidence, phrases) for line in (triggers.applicable_line, triggers.not_applicable_line)]
        return Document(name, "\n".join(notes), body, permissions(self.evidence, body))

    def section(self, kind: str) -> str:
        """A section with its heading, or nothing when there is nothing to say in it."""
        if kind == "instructions":
            steps = self.procedure.numbered() if self.procedure.actions else self._steps_without_tools()
            lines = [f"{number}. {step}" for number, step in enumerate(steps, 1)]
            lines += ["", self.words["rules"], "", *_bullets(self.rules)] if self.rules else []
        elif kind == "api":
            lines = self.procedure.api_calls()
        elif kind == "done":
            lines = _bullets([*self.done[-MAX_SIGNALS:], *self._last_result(), self.words["delivered"]])
        else:
            fallback = self.words["any_error" if self.procedure.actions else "missing"]
            lines = _bullets([*self.failure[: 2 * MAX_SIGNALS], fallback])
        return f"## {SECTION_NAMES[kind][self.evidence.language]}\n\n" + "\n".join(lines) + "\n" if lines else ""

    def _sort_statements(self) -> None:
        shown = " ".join(self.procedure.api_calls() + (self.procedure.numbered() if self.procedure.actions else []))
        standing = [one for one in self.evidence.statements if one.stands]
        if len(standing) > MAX_RULES:
            # In a long session most of what the user says only steers the moment.
            firm = {
                one.text: one for one in standing if cues.RULE.search(one.text) or cues.PROHIBITION.search(one.text)
            }
            standing = ends(list(firm.values()) or standing, MAX_RULES)
        for statement in standing:
            text = self.parameters.generalised(self.evidence.as_it_stands(statement), in_rule=True)
            if text and not self._adds_nothing(statement, text, shown):
                signals = self.failure if cues.FAILURE.search(text) else self.rules
                (self.done if cues.DONE.search(text) else signals).append(self._sentence(text))

    def _adds_nothing(self, statement: Statement, text: str, shown: str) -> bool:
        """Whether the sentence only hands over a value of this run, or one that the steps show anyway."""
        if cues.RULE.search(text) or cues.DONE.search(text) or cues.FAILURE.search(text):
            return False
        general = self.parameters.generalised(
            statement.text, in_rule=bool(cues.DIRECTS.search(text) or (not shown and cues.IMPERATIVE.match(text)))
        )
        if (general != statement.text and "://" not in text) or text.count('"') % 2:
            return True
        values = [value.partition("?")[0] for value in names(text)]
        is_address = any("://" in value for value in values)
        return bool(values) and all(value in shown for value in values) and (is_address or statement.kind == "setting")

    def _is_general(self, text: str) -> bool:
        return not self.evidence.forbidden_in(text) and self.parameters.generalised(text) == text

    def _read_errors(self) -> None:
        steps = self.evidence.telling
        for index, step in enumerate(steps):
            if step.stands and _is_empty(step):
                self.failure.append(self.words["empty"].format(self.procedure.label(step)))
            if step.status != "failed":
                continue
            retry = next((one for one in steps[index + 1 : index + 12] if one.stands and one.tool == step.tool), None)
            said = [one for message in outputs.advice(step.output, step.data) if (one := self._advice(message))]
            is_dead = bool(self.evidence.forbidden_in(step.text))
            action = next((one for one in self.procedure.actions if retry in one.steps), None)
            error = self.words["quote"].format(_in_code("; ".join(said)))
            if said and outputs.TRANSIENT.search(step.output) and retry and (step.url or retry.text == step.text):
                self.failure.append(self.words["transient"].format(action=self.procedure.label(step), error=error))
            elif is_dead and action:
                taken_up = action.last.terms - step.terms
                useful = [one for one in said if names(one) or numbers(one) or terms(one) & taken_up]
                action.advice += [self.words["advice"].format(self._sentence(one)) for one in useful]
            elif said and not step.command and not is_dead:
                self.failure.append(self.words["error"].format(action=self.procedure.label(step), error=error))
            elif any(one.last.action == step.action for one in self.procedure.actions):
                self.failure.append(self.words["fails"].format(self.procedure.label(step)))

    def _advice(self, message: str) -> str:
        """An error's message without the part that names the dead way, and without this run's figures."""
        parts = [part for one in sentences(message) for part in [*CLAUSE_END.split(one), " "]]
        pairs = zip(parts[::2], parts[1::2], strict=True)
        dead = re.compile(rf"{outputs.GONE.pattern}|^\d{{3}} ", re.IGNORECASE)
        kept = [
            re.sub("请?改用", "用", clause) + mark
            for clause, mark in pairs
            if not self.evidence.forbidden_in(clause) and (names(clause) or not dead.search(clause))
        ]
        return self.parameters.generalised("".join(kept).strip(" ,;，；"))

    def _read_replies(self) -> None:
        """The assistant's own words count where they set a criterion, explain a value, or give a reason to refuse."""
        sent = {value for action in self.procedure.actions for value in action.last.values if len(value) > 3}
        known = " ".join(self.rules + self.done + self.failure)
        for _turn, reply in self.evidence.replies[-40:]:
            for sentence in (part for one in sentences(reply) for part in re.split("；|; ", one)):
                text = without_opener(sentence.replace("**", ""))
                if cues.QUESTION.search(text) or not self._is_general(text):
                    continue
                if cues.DONE.search(text):
                    self.done.append(self._sentence(text))
                elif re.search("[是算]失败|is a failure", text):
                    self.failure.append(self._sentence(text))
                elif cues.REFUSAL.search(text) and cues.BECAUSE.search(text) and len(self.failure) < 3:
                    self.failure.append(self.words["refusal"].format(self.words["quote"].format(text)))
                elif cues.BECAUSE.search(text) and numbers(text) and cues.COMPARISON.search(text) and not sent:
                    self.rules.append(self.words["decide"].format(self.words["quote"].format(text)))
                elif cues.HOW_TO.search(text) and overlap(terms(text), terms(known)) < 0.6 and len(self.rules) < 12:
                    is_general = not numbers(text) or any(mentions(text, value) for value in sent)
                    if is_general:
                        self.rules.append(self._sentence(text))

    def _last_result(self) -> Iterator[str]:
        if not self.procedure.actions:
            return
        step = self.procedure.actions[-1].last
        label = self.procedure.label(step)
        fields = step.data.items() if isinstance(step.data, dict) else []
        state = [
            code(f"{key}: {str(value).lower() if isinstance(value, bool) else value}")
            for key, value in fields
            if (last_word(key) in STATE_KEYS or (key.startswith("remaining") and value == 0))
            and isinstance(value, str | int)
            and len(str(value)) <= 30
            and (not isinstance(value, str) or self._is_general(value))
        ]
        message = [one for one in outputs.advice(step.output, step.data) if fields and self._is_general(one)]
        if state or message:
            shown = self.words["comma"].join([*state, *map(self.words["quote"].format, message[:1])])
            yield self.words["result"].format(action=label, state=shown)
        elif step.command and re.fullmatch(r"[^\n/]{3,60}", step.output) and self._is_general(step.output):
            is_general = not set(numbers(step.output)) - {"0", "100"}
            yield self.words["prints" if is_general else "succeeds"].format(
                label, action=label, output=code(step.output)
            )
        else:
            yield self.words["succeeds"].format(label)

    def _steps_without_tools(self) -> list[str]:
        """The procedure that the assistant spelled out, or else the shape of the result that the user accepted."""
        replies = [text for _turn, text in self.evidence.replies if not self.evidence.forbidden_in(text)]
        for reply in reversed(replies):
            listed = [self.parameters.generalised(one) for one in NUMBERED_STEP.findall(reply)]
            directs = [one for one in listed if cues.IMPERATIVE.match(one.strip("*")) or "`" in one or "先" in one]
            if len(listed) > 1 and len(directs) * 2 >= len(listed):
                return [self.words["material"], *listed[:MAX_RULES], self.words["report"]]
        task = re.sub(r"\b(?:my|our)\b", "the", triggers.trigger_phrases(self.evidence, self.parameters)[0])
        task = task if self.evidence.request and self.evidence.request.is_explicit else self.words["case"]
        produce = self.words["produce" if self.rules else "produce_freely"].format(task[:1].upper() + task[1:])
        steps = [*(self.procedure.questions(replies[:-1]) or [self.words["material"]]), produce]
        headings = next((found for one in reversed(replies) if len(found := HEADING.findall(one)) > 1), [])
        if titles := [code("".join(heading)) for heading in headings[:MAX_SIGNALS]]:
            steps.append(self.words["layout"].format(self.words["comma"].join(titles)))
        return [*steps, self.words["report"]]

    def _sentence(self, text: str) -> str:
        text = _in_code(text.strip(" 。.!！;；,，:："))
        return (
            text if HAN.search(text) or names(text.partition(" ")[0]) else text[:1].upper() + text[1:]
        ) + self.words["stop"]


def permissions(evidence: Evidence, body: str) -> dict[str, list[str]]:
    found = {"tools": [step.tool for step in evidence.worked], "secrets": PLACEHOLDER.findall(body)}
    return {kind: list(dict.fromkeys(found[kind])) for kind in found if found[kind]}


def _in_code(text: str) -> str:
    """What Markdown would eat or turn into a link goes in backticks: a <parameter>, a _NAME, an address."""

    def mark(found: re.Match[str]) -> str:
        name = found[0].rstrip(".,;:!?")
        is_code = "`" not in name and re.search(r'[< ]|://|^_|\$\{|^\{"', name)
        return code(name) + found[0][len(name) :] if is_code else found[0]

    return CODE.sub(mark, text)


def _bullets(lines: list[str]) -> list[str]:
    return [f"- {line}" for line in dict.fromkeys(lines)]


def _is_empty(step: Step) -> bool:
    found = list(step.data.values()) if isinstance(step.data, dict) else [step.data]
    return found == [[]]
