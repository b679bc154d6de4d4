"""Which values and steps the conversation itself took back.

Keeping a dead value is a fault, but so is losing a live one. So a repeal needs a reason that can be pointed at, and a
value that is used again later is not repealed.
"""

import re
from dataclasses import dataclass
from itertools import groupby

from conversations.distil import cues, outputs
from conversations.distil.corrections import is_negated, replaced_name, replaced_number
from conversations.distil.speech import Statement, clauses
from conversations.distil.steps import Step
from conversations.distil.values import is_number, likeness, mentions, names, numbers, terms

# How far a correction reaches back, and a retry forward. It also keeps the work linear in a long log.
NEAR_STEPS = 12
NEAR_STATEMENTS = 300
# A heading or a label, as a reply or the user sets it off.
LABEL = re.compile(r"\*\*([^*\n]{2,40})\*\*|^#+ (.{2,40})$|[\"“「【]([^\"”」】\n]{2,40})[\"”」】]", re.MULTILINE)


@dataclass(frozen=True)
class Repeal:
    turn: int
    replacement: str = ""


class Repeals:
    """Reads the turns in order, marks steps and statements, and leaves the repealed values in `values`."""

    def __init__(self, steps: list[Step], statements: list[Statement], replies: list[tuple[int, str]]) -> None:
        self.steps, self.statements = steps, statements
        self.labels = [(turn, "".join(label)) for turn, text in replies for label in LABEL.findall(text)]
        self.values: dict[str, Repeal] = {}
        for index, step in enumerate(steps):
            if step.status == "failed":
                self._after_failure(step, steps[index + 1 : index + NEAR_STEPS])
        previous = -1
        for turn, group in groupby((one for one in statements if one.turn >= 0), key=lambda one: one.turn):
            self._after_turn(turn, list(group), previous)
            previous = turn
        self._reinstate()

    def _after_failure(self, failed: Step, later: list[Step]) -> None:
        retry = next((step for step in later if step.tool == failed.tool and step.status == "worked"), None)
        if retry and not outputs.TRANSIENT.search(failed.output[: outputs.EDGE_CHARS]):
            same_job = retry.action == failed.action or likeness(retry.terms, failed.terms) >= 0.3
            if same_job or outputs.GONE.search(failed.output[: outputs.EDGE_CHARS]):
                self._supersede(failed, retry, failed.turn)

    def _after_turn(self, turn: int, said: list[Statement], previous: int) -> None:
        text = " ".join(statement.said for statement in said)
        earlier = [one for one in self.statements if one.turn < turn and one.kind != "exception"]
        earlier = [one for one in earlier if one.turn < 0] + [one for one in earlier if one.turn >= 0][
            -NEAR_STATEMENTS:
        ]
        before = [step for step in self.steps if step.turn < turn and step.stands][-NEAR_STEPS:]
        after = [step for step in self.steps if step.turn > turn and step.status == "worked"][:NEAR_STEPS]
        undone = bool(cues.UNDO.search(text)) and self._undo(turn, previous, earlier)
        corrects = bool(cues.CORRECTION.search(text))
        if corrects and not undone:
            self._correct_steps(turn, said, [step for step in before if step.turn > previous] or before[-1:], after)
        known = {value for step in before for value in step.values if len(value) > 1}
        known |= {value for one in earlier for value in names(one.said) + numbers(one.said)}
        known |= {label for at, label in self.labels if at < turn}
        known |= {"".join(label) for one in earlier for label in LABEL.findall(one.said)}
        for statement in said:
            if statement.kind != "exception":
                self._correct_values(statement, earlier, known, corrects=corrects)

    def _correct_values(self, said: Statement, earlier: list[Statement], known: set[str], *, corrects: bool) -> None:
        fresh = [value for value in names(said.said) + numbers(said.said) if value not in known]
        negated = [value for value in known if is_negated(said.said, value)]
        for old in negated:
            alike = [new for new in fresh if is_number(new) == is_number(old) and ("/" in new) == ("/" in old)]
            self._repeal(old, said.turn, alike[0] if len(alike) == 1 else "")
        for new in [] if negated else fresh:
            if is_number(new):
                old = replaced_number(said, new, earlier, self.values, corrects=corrects)
            else:
                old = replaced_name(said, new, known)
            if old:
                self._repeal(old, said.turn, new)
        for clause in clauses(said.said):
            if cues.DROP.search(clause) and cues.COLUMN.search(clause) and not negated:
                english = " ".join(words for chinese, words in cues.COLUMN_WORDS.items() if chinese in clause)
                meant = terms(f"{clause} {english}")
                columns = [name for name in known if re.fullmatch(r"\w+_\w+", name) and terms(name) & meant]
                if len(columns) == 1:
                    self._repeal(columns[0], said.turn)
                    said.withdrawn = True

    def _correct_steps(self, turn: int, said: list[Statement], recent: list[Step], after: list[Step]) -> None:
        text = " ".join(statement.said for statement in said)
        for step in {step.action: step for step in recent}.values():
            redo = next((one for one in after[:3] if one.action == step.action and one.values != step.values), None)
            if redo and likeness(redo.terms, step.terms) >= 0.3 and (redo.values - step.values) & _words(text, redo):
                step.repealed_at = turn
                self._supersede(step, redo, turn)
                return
        for step in recent:
            for later in after[:3]:
                for old, new in _changed_fields(step, later).items():
                    if mentions(text, new) and not mentions(text, old) and not is_number(old):
                        self._repeal(old, turn, new)
        if recent and cues.REJECTION.search(text):
            self._reject(max(reversed(recent), key=lambda step: len(terms(step.action) & terms(text))), turn)

    def _undo(self, turn: int, previous: int, earlier: list[Statement]) -> bool:
        """Take back the user's previous turn, if it was a change of course."""
        withdrawn = [one for one in earlier if one.turn == previous]
        older = " ".join(one.said for one in earlier if one.turn != previous)
        if not older or not any(cues.CORRECTION.search(one.said) for one in withdrawn):
            return False
        self.values = {value: repeal for value, repeal in self.values.items() if repeal.turn != previous}
        for step in self.steps:
            if step.repealed_at == previous:
                step.repealed_at = None
        for statement in withdrawn:
            statement.withdrawn = True
            for value in names(statement.said) + numbers(statement.said):
                if not mentions(older, value):
                    self._repeal(value, turn)
        asked = terms(" ".join(one.said for one in withdrawn))
        for step in self.steps:
            if previous < step.turn < turn and step.terms & asked:
                self._reject(step, turn)
        return True

    def _reject(self, step: Step, turn: int) -> None:
        step.repealed_at = turn
        own = step.path or (step.action if step.command and step.action != step.tool else "")
        if own and not any(other.stands and other.action == step.action for other in self.steps):
            self._repeal(own, turn)
            # The last part of a path, or a subcommand, is how people refer to it.
            short = own.rpartition("/")[2] if step.path else own.partition(" ")[2]
            if names(short) or " " in short or "-" in short:
                self._repeal(short, turn)

    def _supersede(self, old: Step, new: Step, turn: int) -> None:
        changed = _changed_fields(old, new)
        if old.path != new.path and new.path:
            changed[old.path] = new.path
        for value in old.values - new.values:
            given = any(mentions(one.said, value) for one in self.statements[:NEAR_STATEMENTS] if one.turn < old.turn)
            is_word = value.isalpha() or is_number(value)
            if value in changed or not (is_word or (given and old.status == "worked")):
                self._repeal(value, turn, changed.get(value, ""))

    def _repeal(self, value: str, turn: int, replacement: str = "") -> None:
        if len(value) > 1 and "${" not in value:
            self.values[value] = Repeal(turn, replacement or self.values.get(value, Repeal(turn)).replacement)
            for older, repeal in self.values.items():
                if repeal.replacement == value:
                    self.values[older] = Repeal(repeal.turn, replacement)

    def _reinstate(self) -> None:
        last_use = {value: step.turn for step in self.steps if step.stands for value in step.values}
        failures = {step.turn for step in self.steps if step.status == "failed"}
        standing = [one for one in self.statements if one.stands][-NEAR_STATEMENTS:]
        for value, repeal in list(self.values.items()):
            # One failure says nothing against a value that also worked.
            used = last_use.get(value, -1) > (-1 if repeal.turn in failures else repeal.turn)
            restated = (one for one in standing if one.turn > repeal.turn and mentions(one.text, value))
            if used or any(not is_negated(one.said, value) for one in restated):
                del self.values[value]
        for step in self.steps:
            if step.stands and any(self._is_dead(value, step) for value in (step.path, step.action)):
                step.repealed_at = step.turn

    def _is_dead(self, value: str, step: Step) -> bool:
        repeal = self.values.get(value)
        return repeal is not None and repeal.turn > step.turn and not repeal.replacement


def _changed_fields(old: Step, new: Step) -> dict[str, str]:
    """Values that gave way to another under the same name."""
    changed = {}
    for key, value in old.fields:
        now = [str(other) for name, other in new.fields if name == key]
        if key and now and str(value) not in now and not isinstance(value, bool | None):
            changed[str(value)] = now[0]
    return changed


def _words(text: str, step: Step) -> set[str]:
    """The step's values that the text speaks of."""
    said = terms(text)
    return {value for value in step.values if mentions(text, value) or terms(value) & said}
