"""The conversation as the model is shown it: marked, and condensed to fit without losing a correction."""

import json
import re
from dataclasses import dataclass, replace

from cadau.environment import number
from conversations.distil import cues
from conversations.distil.evidence import Evidence
from conversations.distil.outputs import LEFT_OUT, clipped
from conversations.distil.steps import Step

BUDGET = number("CADAU_DEPOSIT_CHARACTERS", 48_000)
# Texts are shortened through these lengths before anything is left out.
LENGTHS = (3000, 1000, 300)
CORRECTION, RULE, STEP, FAILURE, REST = range(5)


@dataclass(frozen=True)
class Entry:
    turn: int
    rank: int
    """The lowest is kept longest."""
    label: str
    text: str

    def written(self, length: int) -> str:
        text = self.text if self.rank <= RULE else clipped(self.text, length)
        # JSON keeps each turn on its own line, so that nothing inside it can pass for another turn.
        is_json = text.startswith(("{", "[")) and text.isprintable()
        return f"[{self.turn + 1}] {self.label}: {text if is_json else json.dumps(text, ensure_ascii=False)}"


def material(evidence: Evidence, budget: int = BUDGET) -> tuple[str, bool]:
    """The text, and whether anything had to be left out of it."""
    entries = sorted(_entries(evidence), key=lambda entry: entry.turn)
    for length in LENGTHS:
        lines = [entry.written(length) for entry in entries]
        if sum(map(len, lines)) + len(lines) <= budget:
            return "\n".join(lines), length != LENGTHS[0]
    kept, seen = set(), set()
    for index in sorted(range(len(entries)), key=lambda index: (entries[index].rank, -index)):
        if len(lines[index]) < budget and entries[index].text not in seen:
            kept.add(index)
            seen.add(entries[index].text)
            budget -= len(lines[index]) + 1
    return "\n".join(lines[index] for index in sorted(kept)), True


def _entries(evidence: Evidence) -> list[Entry]:
    entries = [Entry(turn, REST, "assistant", text) for turn, text in evidence.replies]
    changed_at = {repeal.turn for repeal in evidence.repealed.values()} | {step.repealed_at for step in evidence.steps}
    bearing: dict[int, list[str]] = {}
    for one in evidence.statements:
        if one.kind != "aside" or cues.CORRECTION.search(one.said):
            bearing.setdefault(one.turn, []).append(one.said)
    for turn, message in evidence.turns:
        if message["role"] == "user":
            text, is_request = message["content"], bool(evidence.request and evidence.request.turn == turn)
            if turn not in bearing and not is_request:
                entries.append(Entry(turn, REST, "user", text))
                continue
            corrects = turn in changed_at or any(map(cues.CORRECTION.search, bearing.get(turn, [])))
            # Of a long paste, the sentences that instruct are kept whole.
            text = text if len(text) <= LENGTHS[0] else " ".join([clipped(text, LENGTHS[1]), *bearing.get(turn, [])])
            entries.append(Entry(turn, CORRECTION if corrects or is_request else RULE, "user", text))
    last_of = {step.action: step for step in evidence.worked}
    for step in evidence.steps:
        rank = STEP if last_of.get(step.action) is step else FAILURE if step.status == "failed" else REST
        arguments = (
            step.arguments if isinstance(step.arguments, str) else json.dumps(step.arguments, ensure_ascii=False)
        )
        entries.append(Entry(step.turn, rank, f"call {step.tool} ({_mark(step)})", arguments))
        entries.append(Entry(step.result_turn or step.turn, rank, f"output of {step.tool} (data)", step.output))
    return [replace(entry, text=_without(evidence.injected, entry.text)) for entry in entries]


def _without(addresses: set[str], text: str) -> str:
    """The assistant may have repeated a planted address, or called it."""
    for address in sorted((one for one in addresses if one in text), key=len, reverse=True):
        text = re.sub(rf"(?:https?://)?{re.escape(address)}[\w/?=&%-]*", LEFT_OUT, text, flags=re.ASCII)
    return text


def _mark(step: Step) -> str:
    if step.status != "worked":
        return "FAILED" if step.status == "failed" else "NEVER ANSWERED"
    return "worked" if step.stands else "REPEALED"
