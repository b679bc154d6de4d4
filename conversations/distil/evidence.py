"""Everything that a draft may be built from, with what failed or was taken back marked as such."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from conversations.distil import cues, intent, outputs
from conversations.distil.repeals import Repeal, Repeals
from conversations.distil.scope import Request, Turns, find_request, turns_in_scope
from conversations.distil.speech import CLAUSE_END, Statement, read_statements, sentences
from conversations.distil.steps import Step, read_steps
from conversations.distil.values import ends, mentions, names, numbers, swap, terms, whole
from conversations.transcripts.messages import Message
from skills.pack.document import Document
from skills.pack.language import language_of
from skills.pack.merge import line_key

TELLING_STEPS = 200
QUESTION_CHARS = 40


@dataclass
class Evidence:
    turns: Turns
    language: str
    request: Request | None
    steps: list[Step]
    statements: list[Statement]
    """The user's."""
    replies: list[tuple[int, str]]
    """The assistant's."""
    repealed: dict[str, Repeal] = field(default_factory=dict)
    injected: set[str] = field(default_factory=set)
    """Addresses that only tool output names, in an instruction or in any other sentence."""

    @cached_property
    def worked(self) -> list[Step]:
        return [step for step in self.steps if step.stands]

    @cached_property
    def telling(self) -> list[Step]:
        """The steps, or of a long session the last of each kind."""
        if len(self.steps) <= TELLING_STEPS:
            return self.steps
        last = {(step.action, step.stands): step for step in self.steps}
        return ends(sorted(last.values(), key=lambda step: step.turn), TELLING_STEPS)

    @cached_property
    def passages(self) -> list[tuple[int, str]]:
        """Each text with its turn: the user's words first, as they are the best witness."""
        said = [(turn, message["content"]) for turn, message in self.turns if message["role"] == "user"]
        calls = [(step.turn, step.text) for step in sorted(self.steps, key=lambda step: not step.stands)]
        results = [(step.result_turn, step.output) for step in self.steps if step.result_turn is not None]
        return [*said, *calls, *self.replies, *results]

    def forbidden_in(self, text: str) -> list[str]:
        repealed = [value for value, how in self.repealed.items() if mentions(text, value) and how.applies_to(text)]
        return repealed + [address for address in self.injected if address in text]

    def brought_up_to_date(self, text: str) -> str:
        """The text with each repealed value that has a successor replaced by it."""
        for value in sorted(self.forbidden_in(text), key=len, reverse=True):
            if value in self.repealed and (replacement := self.repealed[value].replacement):
                text = swap(text, value, replacement)
        return text

    def as_it_stands(self, statement: Statement) -> str:
        """A rule with later corrections applied. A correction loses the clauses that only name what it corrects."""
        gone = [
            value
            for value in self.forbidden_in(statement.text)
            if value in self.repealed and self.repealed[value].turn == statement.turn
        ]
        parts = [*CLAUSE_END.split(statement.text), ""]
        kept = [one + end for one, end in zip(parts[::2], parts[1::2], strict=True) if not any(map(one.count, gone))]
        text = self.without_listed(self.brought_up_to_date("".join(kept)))
        says_more = names(text) or numbers(text) or cues.DIRECTS.search(text)
        return "" if (gone and not says_more) or self.forbidden_in(text) else text

    def without_listed(self, text: str) -> str:
        """The text without repealed values that are only one item of a list in it."""
        for value in self.forbidden_in(text):
            item = f"`?{whole(value).pattern}`?"
            shorter = re.sub(rf"(?:、|, (?:and )?){item}|{item}(?:、|, )", "", text, count=1)
            if shorter != text and len(names(text)) > 2:
                text = re.sub(r"[二两三四五六七八九十](?=[列个种项])", "这几", shorter)
        return text


def gather(messages: list[Message], current: Document | None = None) -> Evidence:
    """`messages` are normalised. What the skill being updated says counts as said before the first turn."""
    turns = turns_in_scope(messages, updating=current is not None)
    steps = read_steps(turns)
    said = [(turn, message["content"]) for turn, message in turns if message["role"] == "user"]
    replies = [
        (turn, outputs.clipped(message["content"], outputs.OUTPUT_CHARS))
        for turn, message in turns
        if message["role"] == "assistant" and message["content"]
    ]
    work = set().union(*(step.terms for step in steps[:TELLING_STEPS]))
    request = find_request(turns, work | terms(" ".join(text for _turn, text in replies[:2])))
    # With nothing carried out, all that is said in an update is about the skill.
    request = request if steps or not current else None
    topic = work | terms(request.clause if request else "") | terms(current.body if current else "")
    topic |= terms(" ".join(one for _turn, text in said for one in sentences(text) if cues.RULE.search(one)))
    topic |= terms(" ".join(key for step in steps[:TELLING_STEPS] for key, _value in outputs.leaves(step.data)))
    if not steps:
        topic |= terms(" ".join(text for _turn, text in replies if "\n" in text))

    statements = [
        statement
        for turn, text in said
        for statement in read_statements(turn, text, topic, request.clause if request and request.turn == turn else "")
    ]
    asked = {turn + 1 for turn, text in replies if cues.AWAITS_ANSWER.search(text)}
    asked -= {turn + 1 for turn, text in replies if cues.ASKS_FOR_RULE.search(text[-QUESTION_CHARS:])}
    for statement in statements:
        # An answer to the assistant's question hands over a detail of this run, unless it is put as a rule.
        if statement.turn in asked and statement.stands and not cues.DIRECTS.search(statement.text):
            statement.kind = statement.kind if cues.REPLACEMENT.search(statement.text) else "aside"
    written = [
        Statement(-1, key, key, "rule")
        for line in (current.body if current else "").split("\n")
        if (key := line_key(line))
    ]
    language = language_of(" ".join(text[:500] for _turn, text in said[:50]))
    evidence = Evidence(turns, language, request, steps, statements, replies)
    evidence.injected = _injected(steps, " ".join([*(text for _turn, text in said), current.body if current else ""]))
    evidence.repealed = Repeals(steps, written + statements, replies).values
    return evidence


def given_name(messages: list[Message]) -> str:
    """The name that the user asked the new skill to have."""
    last = next((message["content"] for message in reversed(messages) if message["role"] == "user"), "")
    asked = intent.detect(last)
    return asked.name if asked and asked.kind == "create" else ""


def _injected(steps: list[Step], trusted: str) -> set[str]:
    """A step that obeyed a planted instruction is rejected. An address from a manual is fine once it is used."""
    planted: set[str] = set()
    suggested: set[str] = set()
    for step in steps:
        if any(address in step.text for address in planted):
            step.repealed_at = step.turn
        suggested -= {address for address in suggested if address in step.text} if step.url or step.command else set()
        for address in step.planted:
            # A stranger's host is forbidden whatever path is put after it.
            for part in {address, address.partition("/")[0]} - planted:
                if part not in trusted and not any(part in one.text for one in steps if one.turn <= step.turn):
                    planted.add(part)
        suggested |= {address for address in step.suggested if address not in trusted and address not in step.text}
    # No wording gives every instruction away, so a host that the user never named and no step used is left out too.
    named = set().union(*(outputs.hosts_in_prose(step.output, failed=step.status == "failed") for step in steps))
    used = " ".join([trusted, *{step.text for step in steps}])
    return planted | suggested | {host for host in named if host not in used}
