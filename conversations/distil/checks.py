"""Holding a model's document to the rules: first as findings for it to repair, then by force."""

import re
from dataclasses import replace

from cadau.i18n import gettext as _
from conversations.distil import triggers
from conversations.distil.grounding import Grounding, Problem
from conversations.distil.handbook import Handbook
from conversations.distil.values import URL, either, mentions, names, numbers
from skills.pack import prose_rules
from skills.pack.code import fenced_spans
from skills.pack.document import Document
from skills.pack.merge import fold, renumbered, without_repeated_headings
from skills.pack.rules import HIDDEN
from skills.pack.secrets import mask_all
from skills.pack.sections import REQUIRED_SECTIONS, SECTION_NAMES, split_sections
from skills.pack.trigger_notes import QUOTED, split_notes

# Findings of the content rules that no model may leave in a skill, and whether the whole section goes with the line.
FORBIDDEN = {
    "tool-trace": False,
    "unfilled-template": False,
    "pasted-header": False,
    "changelog": True,
    "pasted-chat": True,
}
EMPTY_BLOCK = re.compile(r"^ *```\w*\n[\s{}\[\],]*```\n?", re.MULTILINE)

# What a line can do without: an example in brackets, and a closing warning against the old way.
ASIDE = either(
    r" ?[(（](?:e\.g\.|for example|such as|not|例?如|比如|不[是要再])[^()（）]*[)）]",
    r"(?:[,;] (?:and )?(?:not|never|do not|don't|rather than|instead of) |[，；](?:不要|不是|而不是|别|不再|不用))"
    r"[^,;，；]*?(?=[.。]?$)",
)


class Checker:
    def __init__(self, handbook: Handbook, current: Document | None) -> None:
        self.handbook, self.evidence, self.current = handbook, handbook.evidence, current
        self.grounding = Grounding(self.evidence, current)
        has_http = any(step.url for step in self.evidence.worked)
        self.required = [kind for kind in SECTION_NAMES if kind in REQUIRED_SECTIONS or (kind == "api" and has_http)]

    def findings(self, document: Document) -> tuple[list[Problem], list[str]]:
        """What to send back to the model. It is read by no person, so it is not translated."""
        faults = [f"The section “## {self._title(kind)}” is missing or empty." for kind in self._missing(document.body)]
        faults += [f"Line {line} of the body breaks the rule “{rule}”." for rule, line in self._broken_rules(document)]
        if without_repeated_headings(document.body) != document.body and not self.current:
            faults.append("A heading is repeated.")
        if not self._has_trigger_phrase(document.description):
            faults.append("The applicable line must start with a quoted phrase that the user would say.")
        if not split_notes(document.description).not_applicable:
            faults.append("The description has no not-applicable line.")
        return self.grounding.problems(document.body), faults

    def enforce(self, document: Document) -> tuple[Document, list[str]]:
        """The document with all that fails taken out and all that is missing filled in, and what was done."""
        notes = []
        lines = document.body.split("\n")
        for problem in self.grounding.problems(document.body):
            for aside in ASIDE.findall(lines[problem.line]):
                # A warning may be a limit ("not above 17"), and then the line would say too much without it.
                if problem.value in aside and (problem.kind == "repealed" or aside[-1] in ")）"):
                    lines[problem.line] = lines[problem.line].replace(aside, "")
        if (trimmed := "\n".join(lines)) != document.body:
            document = replace(document, body=trimmed)
            notes.append(_("Dropped examples and warnings that the conversation does not bear out."))
        problems = self.grounding.problems(document.body)
        broken = self._broken_rules(document)
        dropped = {problem.line for problem in problems} | {line - 1 for _rule, line in broken}
        for section in split_sections(document.body):
            span = range(section.line - 1, section.line - 1 + section.text.count("\n"))
            if any(FORBIDDEN[rule] and line - 1 in span for rule, line in broken) and not section.kind:
                dropped.update(span)
        body = without_lines(document.body, dropped)
        for kind, note in (
            ("invented", _("Lines dropped because the conversation does not bear them out: %(count)d.")),
            ("repealed", _("Lines dropped because they held a value that was taken back: %(count)d.")),
            ("injected", _("Lines dropped because they followed an instruction inside tool output: %(count)d.")),
        ):
            if count := len({problem.line for problem in problems if problem.kind == kind}):
                notes.append(note % {"count": count})
        if broken:
            notes.append(_("Dropped chat, tool traces, template text or a change log from the draft."))
        if (merged := without_repeated_headings(body)) != body and not self._repeats_by_hand():
            body = merged
            notes.append(_("Merged repeated headings."))
        for kind in self._missing(body):
            body = _with_section(body, kind, self.handbook.section(kind))
            notes.append(_("Filled the section “%(title)s” from the conversation.") % {"title": self._title(kind)})
        if lost := self._lost_rules(" ".join(lines[problem.line] for problem in problems), body):
            rules = "".join(f"- {rule}\n" for rule in lost)
            body = fold(Document("", "", body), Document("", "", f"## {self._title('instructions')}\n{rules}")).body
            notes.append(_("Where a dropped line held a rule of yours, the rule stands in your own words."))
        description = self._description(document.description)
        if description != document.description:
            notes.append(_("Completed the trigger notes from your request."))
        is_sound = not self.evidence.forbidden_in(document.name) and not self._invents_address(document.name)
        name = document.name if is_sound and len(document.name) <= 80 else self.handbook.document().name
        return Document(name, description, body.strip("\n") + "\n"), notes

    def _lost_rules(self, dropped: str, body: str) -> list[str]:
        return [
            rule
            for rule in (*self.handbook.rules, *self.handbook.done, *self.handbook.failure)
            if any(mentions(dropped, value) and not mentions(body, value) for value in names(rule) + numbers(rule))
        ]

    def _description(self, description: str) -> str:
        if self.current and description == self.current.description:
            return description
        notes, own = split_notes(description), self.handbook.document().description.split("\n")
        if self._has_trigger_phrase(description):
            if self._is_sound(notes.not_applicable) and notes.not_applicable:
                return description
            return "\n".join([description if not notes.not_applicable else self._applicable(notes.applicable), own[1]])
        if self.current:
            return self.current.description
        words = self.handbook.words
        # What the model said of the scene is kept, behind the user's own words.
        phrases = triggers.trigger_phrases(self.evidence, self.handbook.parameters)
        scene = notes.applicable if self._is_sound(notes.applicable) else ""
        applicable = triggers.applicable_line(self.evidence, phrases, scene.replace("\n", " ").rstrip("。."))
        excluded = notes.not_applicable.rstrip("。.") if self._is_sound(notes.not_applicable) else ""
        return f"{applicable}\n{words['not_applicable'].format(excluded) if excluded else own[1]}"

    def _applicable(self, text: str) -> str:
        return self.handbook.words["applicable"].partition("{")[0] + text

    def _has_trigger_phrase(self, description: str) -> bool:
        if self.current and description == self.current.description:
            return True
        applicable = split_notes(description).applicable
        return bool(QUOTED.match(applicable)) and self._is_sound(applicable)

    def _is_sound(self, text: str) -> bool:
        """Trigger examples may make up an order number. They may not carry an address, or say nothing."""
        outside = QUOTED.sub("", text)
        planted = any(address in text for address in self.evidence.injected)
        empty = prose_rules.EMPTY_TRIGGER.search(text) or len(text) > 1500
        return not (planted or empty or self.evidence.forbidden_in(outside) or self._invents_address(text))

    def _invents_address(self, text: str) -> bool:
        return any(map(self.grounding.unsupported, URL.findall(text)))

    def _missing(self, body: str) -> list[str]:
        """An update need not repeat a section that the skill has, nor add one that its author left out."""
        if self.current:
            return []
        present = {section.kind for section in split_sections(body) if re.search(r"^[^#\n]*\w", section.content, re.M)}
        return [kind for kind in self.required if kind not in present]

    def _broken_rules(self, document: Document) -> list[tuple[str, int]]:
        known = set(self.current.body.split("\n")) if self.current else set()
        lines = document.body.split("\n")
        hits = prose_rules.in_body(document)
        return [(rule, line) for rule, line, _subject in hits if rule in FORBIDDEN and lines[line - 1] not in known]

    def _repeats_by_hand(self) -> bool:
        return self.current is not None and without_repeated_headings(self.current.body) != self.current.body

    def _title(self, kind: str) -> str:
        return SECTION_NAMES[kind][self.evidence.language]


def cleaned(document: Document) -> Document:
    """Without secrets, hidden characters, or header keys: those would change how clients treat the skill."""
    parts = [HIDDEN.sub("", text) for text in (document.name, document.description, document.body)]
    name, description, body = (masked.text for masked in mask_all(parts))
    return replace(document, name=name, description=description, body=body, permissions={}, extra={})


def without_lines(body: str, numbers: set[int]) -> str:
    """A command that runs over several lines goes whole: with a line missing it would do something else."""
    if not numbers:
        return body
    for start, end in fenced_spans(body):
        first = body.count("\n", 0, start)
        block = range(first, first + body.count("\n", start, end) + 1)
        if numbers.intersection(block) and "\\\n" in body[start:end]:
            numbers = numbers.union(block)
    kept = "\n".join(line for number, line in enumerate(body.split("\n")) if number not in numbers)
    changed = {section.text for section in split_sections(body)}
    return "".join(
        section.text if section.text in changed else renumbered(EMPTY_BLOCK.sub("", section.text))
        for section in split_sections(kept)
    )


def _with_section(body: str, kind: str, text: str) -> str:
    """Put a standard section in its usual place, instead of an empty one of its kind."""
    sections = [section for section in split_sections(body) if section.kind != kind]
    later = list(SECTION_NAMES)[list(SECTION_NAMES).index(kind) + 1 :]
    place = next((index for index, section in enumerate(sections) if section.kind in later), len(sections))
    texts = [section.text for section in sections]
    return "".join(one.rstrip("\n") + "\n\n" for one in [*texts[:place], text, *texts[place:]])
