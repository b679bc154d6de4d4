"""From a conversation to a checked draft: by the model where there is one that works, and by rules otherwise."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from cadau.errors import Invalid, ModelFailed, Refused
from cadau.i18n import gettext as _
from conversations.distil import prompts
from conversations.distil.checks import Checker, cleaned
from conversations.distil.evidence import Evidence, gather, given_name
from conversations.distil.handbook import Handbook, permissions
from conversations.distil.material import material
from conversations.distil.readiness import open_questions
from conversations.distil.similarity import supporting_turns
from conversations.distil.triggers import proposed_tests
from conversations.distil.updating import update_by_rules, without_repealed
from conversations.transcripts.messages import Message
from skills.pack.code import FENCE
from skills.pack.document import Document, parse_reply
from skills.pack.function_type import Model
from skills.pack.merge import fold, replace_sections
from skills.pack.thinking import strip_thinking


class NotReady(Invalid):
    """Nothing was carried out, so there is nothing to write down yet."""

    def __init__(self, questions: list[str]) -> None:
        self.reason = _("Nothing has been carried out here yet, so there is no skill to write. Still open:")
        super().__init__(" ".join([self.reason, *questions]))
        self.questions = questions


@dataclass(frozen=True)
class Draft:
    document: Document
    drafted_by: str
    notes: list[str]
    tests: list[tuple[str, bool]]
    support: dict[str, int]
    """The place in the conversation that supports a line, by the line's fingerprint."""


def distil(
    messages: list[Message],
    model: Model | None = None,
    current: Document | None = None,
    report: Callable[[str], None] = lambda _stage: None,
) -> Draft:
    """Draft a new skill, or the next version of `current`, from normalised messages."""
    report(_("Reading the conversation…"))
    evidence = gather(messages, current)
    if current is None and (questions := open_questions(evidence)):
        raise NotReady(questions)
    name, drafted_by = "" if current else given_name(messages), "rules"
    notes = [_("No model is set up, so Cadau's rules wrote the draft. Read it over in the Skills center.")]
    if model:
        try:
            document, notes = _by_model(evidence, model, current, name, report)
            drafted_by = "model"
        except ModelFailed as failure:
            notes = [
                _("The model failed, so Cadau's rules wrote the draft. Read it over in the Skills center."),
                str(failure),
            ]
    if drafted_by == "rules":
        document = update_by_rules(current, evidence) if current else cleaned(Handbook(evidence).document(name))
    document = fold(document, Document("", "", "", permissions(evidence, document.body)))
    if evidence.injected and any(step.planted or step.suggested for step in evidence.steps):
        notes.append(_("A tool's output held an instruction. It was treated as data, and left out."))
    tests = [] if current else proposed_tests(document.description, evidence.language)
    return Draft(document, drafted_by, notes, tests, supporting_turns(document.body, evidence))


def _by_model(
    evidence: Evidence, model: Model, current: Document | None, name: str, report: Callable[[str], None]
) -> tuple[Document, list[str]]:
    checker = Checker(Handbook(evidence), current)
    text, condensed = material(evidence)
    notes = [_("The conversation was condensed to fit the model; your corrections were kept.")] * condensed
    request = prompts.first_request(evidence, text, current, name)
    report(_("The model is writing the skill…"))
    reply = strip_thinking(model(request))
    document = _read(reply)
    problems, faults = checker.findings(document) if document else ([], ["It is not a whole document with a header."])
    if problems or faults:
        report(_("The model is repairing what the checks found…"))
        request += [{"role": "assistant", "content": reply or "…"}, prompts.repair_request(problems, faults)]
        try:
            document = _read(model(request)) or document
            notes.append(_("The first draft failed a check, and the model was asked to repair it."))
        except ModelFailed:
            if document is None:
                raise
    if document is None:
        raise ModelFailed(_("Its reply was not a whole skill document."))
    if current:
        # A rule that the model copied although it was changed is corrected, where the checks could only drop it.
        copied = set(current.body.split("\n"))
        lines = [evidence.brought_up_to_date(line) if line in copied else line for line in document.body.split("\n")]
        document = replace(document, body="\n".join(lines))
    written, done = checker.enforce(document)
    if not set(written.body.split("\n")) & {
        line for line in document.body.split("\n") if line.strip("# ") == line != ""
    }:
        raise ModelFailed(_("Nothing in its draft passed the checks."))
    if current:
        merged = replace(current, description=written.description, body=replace_sections(current.body, written.body))
        return without_repealed(merged, evidence), notes + done
    return replace(written, name=name or written.name), notes + done


def _read(reply: str) -> Document | None:
    """None for a reply that is no document, or that stops inside a code block, whatever its server said."""
    try:
        document = parse_reply(reply)
    except Refused:
        return None
    return cleaned(document) if document.body.strip() and len(FENCE.findall(document.body)) % 2 == 0 else None
