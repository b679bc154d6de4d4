"""Bringing an existing skill up to date with a conversation."""

import re
from dataclasses import replace

from conversations.distil import cues, intent, triggers
from conversations.distil.checks import without_lines
from conversations.distil.evidence import Evidence
from conversations.distil.handbook import Handbook
from conversations.distil.similarity import TEMPLATE_TERMS
from conversations.distil.speech import clauses
from conversations.distil.values import likeness, mentions, names, numbers, overlap, terms
from skills.pack.document import Document
from skills.pack.merge import LIST_MARK, NUMBERED, fold, line_key
from skills.pack.sections import SECTION_NAMES, Section, split_sections

REMOVAL_TERMS = terms(
    "remove drop delete leave take out rid cut step rule line part skill "
    "去掉 删掉 删除 移除 拿掉 技能 一步 一条 步骤 规则"
)


def without_repealed(document: Document, evidence: Evidence) -> Document:
    """A repealed value gives way to its successor, or its line goes. So does a section that the user asked to lose."""
    kept = "".join(one.text for one in split_sections(document.body) if not _is_unwanted(one, evidence))
    body = "\n".join(evidence.without_listed(evidence.brought_up_to_date(line)) for line in kept.split("\n"))
    dead = {number for number, line in enumerate(body.split("\n")) if evidence.forbidden_in(line)}
    description = evidence.brought_up_to_date(document.description)
    return replace(document, description=description, body=without_lines(body, _with_children(body, dead)))


def update_by_rules(current: Document, evidence: Evidence) -> Document:
    revised = without_repealed(current, evidence)
    lines = revised.body.split("\n")
    handbook = Handbook(evidence)
    said = [*handbook.rules, *handbook.done, *handbook.failure]
    gone = _asked_to_remove(lines, evidence) | {
        number for one in said if (number := _replaced_by(one, lines)) is not None
    }
    revised = replace(revised, body=without_lines(revised.body, _with_children(revised.body, gone)))

    known = [line for line in revised.body.split("\n") if line.strip()]
    is_shorter = len(split_sections(revised.body)) < len(split_sections(current.body))
    asks = [one.text for one in evidence.statements if cues.DROP.search(one.text) and (gone or is_shorter)]

    def new(candidates: list[str]) -> list[str]:
        fresh = [one for one in candidates if not _is_known(one, known, revised.body)]
        return [one for one in fresh if not any(likeness(terms(one), terms(ask)) > 0.8 for ask in asks)]

    actions = [
        one for one in handbook.procedure.actions if not _has_step(revised.body, handbook.procedure.label(one.last))
    ]
    handbook.procedure.actions = actions
    steps = [f"1. {step}" for step in handbook.procedure.steps()]
    # New steps go before the closing one, by naming the step that they follow.
    numbered = [line for line in known if NUMBERED.match(line)]
    if steps and len(numbered) > 1 and line_key(numbered[-1]) == handbook.words["report"]:
        steps.insert(0, numbered[-2])
    rules = [f"- {rule}" for rule in new(handbook.rules)]
    parts = {
        "instructions": steps + ([handbook.words["rules"], *rules] if rules else []),
        "api": handbook.procedure.api_calls(),
        "done": [f"- {one}" for one in new(handbook.done)],
        "failure": [f"- {one}" for one in new(handbook.failure)],
    }
    body = "".join(
        f"## {SECTION_NAMES[kind][evidence.language]}\n" + "\n".join(part) + "\n" for kind, part in parts.items()
    )
    updated = fold(revised, Document("", "", body))
    excluded = [one for one in triggers.exclusions(evidence) if one not in updated.description]
    if excluded:
        line = handbook.words["not_applicable"].format(handbook.words["comma"].join(excluded))
        updated = replace(updated, description=f"{updated.description}\n{line}")
    return updated


def _is_unwanted(section: Section, evidence: Evidence) -> bool:
    title = (section.title or "").lower()
    if section.kind or not title:
        return False
    named = re.compile(rf"{re.escape(title)}\W? ?(?:section|[这那]?一?(?:节|部分|章))")
    asks = [clause for one in evidence.statements for clause in clauses(one.said.lower()) if named.search(clause)]
    return any(
        cues.DROP.search(clause) and not re.search(r"\b(?:from|in|not|don't)\b|[里中别]", named.sub("", clause))
        for clause in asks
    )


def _asked_to_remove(lines: list[str], evidence: Evidence) -> set[int]:
    """ "Remove the email step from the skill": the one line that is most about it."""
    gone = set()
    for statement in evidence.statements:
        asked = intent.detect(statement.said)
        for clause in clauses(statement.said):
            if not cues.DROP.search(clause) or not (
                asked or re.search(r"\b(?:step|rule)\b|那?一[步条]|步骤|规则", clause)
            ):
                continue
            about = (
                terms(re.sub("技能[里中]?", " ", clause.replace(asked.name if asked else "", "", 1))) - REMOVAL_TERMS
            )
            scores = {n: len(about & terms(line)) for n, line in enumerate(lines) if LIST_MARK.match(line)}
            best = max(scores.values(), default=0)
            if best and best * 2 >= len(about):
                gone |= {number for number, score in scores.items() if score == best}
    return gone if len(gone) <= 3 else set()


def _replaced_by(rule: str, lines: list[str]) -> int | None:
    """The line that says nearly the same as a new rule, but not the same."""
    words, values = terms(rule), {*names(rule), *numbers(rule)}
    for number, line in enumerate(lines):
        key = line_key(line)
        differs = values != {*names(key), *numbers(key)} or bool(cues.NEGATION.search(rule)) != bool(
            cues.NEGATION.search(key)
        )
        # With words of its own and none of change, it is a rule for a narrower case.
        differs = differs and bool(words <= terms(key) or cues.CORRECTION.search(rule))
        if LIST_MARK.match(line) and len(words) > 2 and likeness(words, terms(key)) >= 0.7 and differs:
            return number
    return None


def _is_known(sentence: str, lines: list[str], body: str) -> bool:
    words, values = terms(sentence) - TEMPLATE_TERMS, [*names(sentence), *numbers(sentence)]
    if not all(mentions(body, value) for value in values):
        return False
    return (
        not words
        or any(len(words & terms(line)) >= 0.75 * len(words) for line in lines)
        or (
            bool(values)
            and bool(cues.REPLACEMENT.search(sentence))
            and any(overlap(words, terms(line)) > 0 for line in lines)
        )
    )


def _has_step(body: str, label: str) -> bool:
    """Whether the skill has the address or command already, whatever it calls the parameters."""
    core = label.strip("` ").rpartition(" ")[2] if "/" in label else label.strip("` ")
    path = re.sub(r"^\w+://[^/]*(?=/.)", "", core)
    return bool(re.search(r"\S+".join(map(re.escape, re.split("<[^<>]*>", path))) + r"(?![\w-])", body))


def _with_children(body: str, numbers_: set[int]) -> set[int]:
    """A list item takes what is indented below it along."""
    found, depth = set(numbers_), None
    for number, line in enumerate(body.split("\n")):
        indent = len(line) - len(line.lstrip())
        if depth is not None and line.strip() and indent > depth:
            found.add(number)
        else:
            depth = indent if number in numbers_ and LIST_MARK.match(line) else None
    return found
