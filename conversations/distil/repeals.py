"""Which values and steps the conversation itself took back.

Keeping a dead value is a fault, but so is losing a live one. So a repeal needs a reason that can be pointed at, and a
value that is used again later is not repealed.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TypeVar

from conversations.distil import cues, outputs
from conversations.distil.corrections import is_negated, replaced_name, replaced_number
from conversations.distil.speech import Statement, clauses, sentences, without_opener
from conversations.distil.steps import Step
from conversations.distil.values import is_number, likeness, mentions, names, numbers, swap, terms

# How far a correction reaches back, and a retry forward. It also keeps the work linear in a long log.
NEAR_STEPS = 12
NEAR_STATEMENTS = 100
NEXT_STEPS = 3
# A heading or a label, as a reply or the user sets it off.
LABEL = re.compile(r"\*\*([^*\n]{2,40})\*\*|^#+ (.{2,40})$|[\"“「【]([^\"”」】\n]{2,40})[\"”」】]", re.MULTILINE)

MAKES = {"add", "apply", "create", "enable", "grant", "install", "mb"}
UNMAKES = {"delete", "disable", "drop", "rb", "remove", "revoke", "rm", "uninstall"}
LISTS = re.compile(r"[,;]| (?:and|or) ")
SETTING_NAME = re.compile(r"[a-z]+(?:[_.-][a-z]+)+")

Timed = TypeVar("Timed", Step, Statement)


@dataclass(frozen=True)
class Repeal:
    turn: int
    replacement: str = ""
    rule: str = ""
    others: tuple[str, ...] = ()
    """Rules that hold the same number by chance, as `rule` did."""

    def applies_to(self, text: str) -> bool:
        return all(likeness(terms(text), terms(one)) <= likeness(terms(text), terms(self.rule)) for one in self.others)


class Repeals:
    """Reads the turns in order, marks steps and statements, and leaves the repealed values in `values`."""

    def __init__(self, steps: list[Step], statements: list[Statement], replies: list[tuple[int, str]]) -> None:
        self.steps = steps
        self.written = [one for one in statements if one.turn < 0]
        self.spoken = [one for one in statements if one.turn >= 0]
        self.labels = [(turn, "".join(label)) for turn, text in replies for label in LABEL.findall(text)]
        self.answers = {turn + 1 for turn, text in replies if cues.AWAITS_ANSWER.search(text)}
        self.values: dict[str, Repeal] = {}
        for index, step in enumerate(steps):
            if step.status == "failed":
                self._after_failure(step, steps[index + 1 : index + NEAR_STEPS])
        previous = -1
        for turn, group in groupby(self.spoken, key=lambda one: one.turn):
            self._after_turn(turn, list(group), previous)
            previous = turn
        self._reinstate()
        self._narrow()

    def _after_failure(self, failed: Step, later: list[Step]) -> None:
        retry = next((step for step in later if step.tool == failed.tool and step.status == "worked"), None)
        if retry and not outputs.TRANSIENT.search(failed.output[: outputs.EDGE_CHARS]):
            same_job = retry.action == failed.action or likeness(retry.terms, failed.terms) >= 0.3
            if same_job or outputs.GONE.search(failed.output[: outputs.EDGE_CHARS]):
                self._supersede(failed, retry, failed.turn)

    def _after_turn(self, turn: int, said: list[Statement], previous: int) -> None:
        text = " ".join(statement.said for statement in said)
        earlier = self.written + [one for one in _near(self.spoken, turn, -NEAR_STATEMENTS) if one.kind != "exception"]
        before = [step for step in _near(self.steps, turn, -NEAR_STEPS) if step.stands]
        if not (cues.UNDO.search(text) and self._undo(turn, previous, earlier)):
            after = [step for step in _near(self.steps, turn, NEAR_STEPS) if step.status == "worked"][:NEXT_STEPS]
            self._correct_steps(said, [step for step in before if step.turn > previous] or before[-1:], after)
        known = {value for step in before for value in step.values if len(value) > 1}
        known |= {value for one in earlier for value in one.values}
        known |= {label for at, label in self.labels if previous < at < turn}
        known |= {"".join(label) for one in earlier for label in LABEL.findall(one.said)}
        for index, statement in enumerate(said):
            if statement.kind != "exception":
                _scrap(statement, earlier)
                near = said[max(index - 1, 0) : index + 1]
                # Bringing up a number again without making a rule of it is a way to take it back.
                brings_up = any(
                    not cues.DIRECTS.search(one.said) and known & set(numbers(one.said)) for one in near[:-1]
                )
                corrects = brings_up or any(cues.CORRECTION.search(one.said) for one in near)
                if not (index and self._second_thought(said[index - 1], statement)):
                    self._correct_values(statement, earlier, known, corrects=corrects)

    def _second_thought(self, first: Statement, second: Statement) -> bool:
        """People also correct themselves in the same breath: "Under 200 words. Actually, 150." """
        meant = [one for one in clauses(first.text) if numbers(one) and terms(one) & terms(second.said)]
        old, new = numbers(" ".join(meant) or first.text), numbers(second.said)
        if not (cues.SECOND_THOUGHT.match(second.said) and len(old) == len(new) == 1 and old != new):
            return False
        if not first.stands or cues.COMPARISON.search(second.said):
            return False
        first.text, second.withdrawn = swap(first.text, old[0], new[0]), True
        self._repeal(old[0], second.turn, new[0])
        return True

    def _correct_values(self, said: Statement, earlier: list[Statement], known: set[str], *, corrects: bool) -> None:
        fresh = [value for value in said.values if value not in known]
        negated = [value for value in known if is_negated(said.said, value)]
        for old in negated:
            alike = [new for new in fresh if is_number(new) == is_number(old) and ("/" in new) == ("/" in old)]
            self._repeal(old, said.turn, alike[0] if len(alike) == 1 else "")
        for new in [] if negated else fresh:
            if is_number(new):
                rules = [(one.turn, self._current(one)) for one in earlier if one.stands and one.values]
                if change := replaced_number(said, new, rules, corrects=corrects):
                    self._repeal(change.old, said.turn, change.new)
                    said.withdrawn = change.is_all_said
            else:
                self._repeal(replaced_name(said, new, known), said.turn, new)

    def _current(self, statement: Statement) -> str:
        """With its numbers as they stand now, since a correction may itself be corrected."""
        text = statement.text
        for value, repeal in self.values.items():
            text = swap(text, value, repeal.replacement)
        return text

    def _correct_steps(self, said: list[Statement], recent: list[Step], after: list[Step]) -> None:
        """The user's turn stands between `recent` and `after`. What was done differently next shows what it meant."""
        turn, text = said[0].turn, " ".join(statement.said for statement in said)
        if recent and len(after) > 1 and _undoes(recent[-1], after[0]) and not cues.MOVES_ON.search(text):
            for step in (recent[-1], after[0]):
                self._reject(step, turn)
            return
        pairs = [(old, new) for old in reversed(recent) for new in after]
        redone = [(old, new) for old, new in pairs if _redoes(old, new, said)]
        if not redone and turn not in self.answers and _is_remark(text):
            redone = [(old, new) for old, new in pairs[:1] if _is_variant(old, new)]
        if redone:
            old, new = max(redone, key=lambda pair: (round(likeness(pair[0].terms, pair[1].terms) * 2), pair[0].turn))
            self._reject(old, turn)
            self._supersede(old, new, turn)
            # What came between only cleared the mistake away.
            for step in after[: after.index(new)]:
                if any(len(one) > 3 and (one in old.values or one in old.output) for one in _sent(step) - new.values):
                    step.repealed_at = turn
        elif cues.CORRECTION.search(text):
            for step, later in pairs:
                for was, now in _changed_fields(step, later).items():
                    if mentions(text, now) and not mentions(text, was) and not is_number(was):
                        self._repeal(was, turn, now)
            forbidden = [step for step in recent if _is_forbidden(step, text, has_successor=bool(after))]
            if forbidden or (recent and cues.REJECTION.search(text)):
                meant = terms(text)
                self._reject(max(reversed(forbidden or recent), key=lambda one: len(terms(one.action) & meant)), turn)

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
            for value in statement.values:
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
        given = " ".join(one.said for one in _near(self.spoken, old.turn, -NEAR_STATEMENTS))
        in_use = {value for step in _near(self.steps, old.turn, -NEAR_STEPS) if step.stands for value in step.values}
        for value in old.values - new.values - in_use:
            is_word = value.isalpha() or is_number(value)
            is_kept = (old.status == "worked" and mentions(given, value)) or mentions(new.text, value)
            if value in changed or not (is_word or is_kept):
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
        standing = [one for one in self.spoken if one.stands][-NEAR_STATEMENTS:]
        for value, repeal in list(self.values.items()):
            # One failure says nothing against a value that also worked.
            used = last_use.get(value, -1) > (-1 if repeal.turn in failures else repeal.turn)
            restated = (one for one in standing if one.turn > repeal.turn and mentions(one.text, value))
            if used or any(not is_negated(one.said, value) for one in restated):
                del self.values[value]
        for step in self.steps:
            if step.stands and any(self._is_dead(value, step) for value in (step.path, step.action)):
                step.repealed_at = step.turn

    def _narrow(self) -> None:
        """Raising the cap on meals from 50 leaves the cap of 50 on taxis alone."""
        for value, repeal in list(self.values.items())[-NEAR_STATEMENTS:]:
            near = self.written + _near(self.spoken, repeal.turn, -NEAR_STATEMENTS)
            rules = [one.text for one in near if value[0].isdigit() and one.stands and mentions(one.text, value)]
            about = terms(" ".join(one.said for one in self.spoken if rules and one.turn == repeal.turn))
            rule = max(rules, key=lambda one: len(terms(one) & about), default="")
            # Words that all of them have, such as the unit, tell none from another.
            subject = (terms(rule) & about) - terms(rule).intersection(*map(terms, rules))
            others = tuple(one for one in rules if subject and not terms(one) & subject)
            self.values[value] = replace(repeal, rule=rule, others=others)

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


def _redoes(old: Step, new: Step, said: list[Statement]) -> bool:
    """Whether `new` is `old` done over at the user's word, and not the next step, or the same for another thing."""
    if old.tool != new.tool or (old.url and old.method != new.method) or old.values == new.values:
        return False
    text, own = " ".join(one.said for one in said), new.values - old.values
    asked = any(mentions(text, value) or (terms(value) - old.terms) & terms(text) for value in own)
    is_alike = likeness(old.terms, new.terms) >= 0.3
    adds = any(cues.FOLLOWS_ON.search(clause) and terms(clause) & (new.terms - old.terms) for clause in _clauses(text))
    if f"{old.action} ".startswith(f"{new.action} ") or f"{new.action} ".startswith(f"{old.action} "):
        ruled = not adds and any(mentions(one.text, value) for one in said if one.kind == "rule" for value in own)
        objects = cues.PROTEST.search(text) or ((asked or not old.is_lookup) and cues.CORRECTION.search(text))
        return bool(ruled or objects or _contrasts(old, new, text)) and (is_alike or not old.command)
    sent = [*_sent(new), *new.path.split("/")]
    if adds or any(len(value) > 3 and value in old.output and value not in old.text + text for value in sent):
        return False
    was, now = terms(old.action) - terms(new.action), terms(new.action) - terms(old.action)
    touched = was | (terms(old.output[: outputs.EDGE_CHARS]) - new.terms)
    bans = any(terms(banned) & touched for banned in _bans(text))
    if now & terms(text) and not old.is_lookup and (bans or cues.PROTEST.search(said[0].said)):
        return True
    return asked and is_alike and bool(cues.PROTEST.search(text) or cues.REPLACEMENT.search(text))


def _undoes(old: Step, new: Step) -> bool:
    """The same thing is made and then unmade: grant and revoke, POST and DELETE."""
    if old.url:
        return old.method in ("POST", "PUT") and new.method == "DELETE" and new.path.startswith(old.path)
    made, unmade = (set(step.command.lower().split()) for step in (old, new))
    return bool(made & MAKES and unmade & UNMAKES) and likeness(made - MAKES, unmade - UNMAKES) > 0.6


def _contrasts(old: Step, new: Step, text: str) -> bool:
    """However it is worded, to name a setting and the one that then takes its place is to correct it."""
    changed = _changed_fields(old, new).items()
    named = any(SETTING_NAME.fullmatch(was) and mentions(text, was) and mentions(text, now) for was, now in changed)
    return named and not _asks(text)


def _scrap(said: Statement, earlier: list[Statement]) -> None:
    """ "Scrap the bold" cancels out with the rule that asked for it, if that asked for nothing else."""
    if (scrapped := cues.SCRAPPED.search(said.text)) and (thing := terms(scrapped[1])):
        for rule in earlier:
            if rule.turn >= 0 and thing <= terms(rule.text) and not LISTS.search(rule.text):
                rule.withdrawn, said.text = True, said.text.replace(scrapped[0], "")


def _sent(step: Step) -> set[str]:
    return {str(value) for _key, value in step.fields}


def _is_remark(text: str) -> bool:
    """It asks for nothing more, so what is done next is done because of it."""
    return len(terms(text)) > 2 and not (_asks(text) or cues.MOVES_ON.search(text) or cues.ONE_OFF.search(text))


def _asks(text: str) -> bool:
    return any(cues.POLITE.match(one) or cues.IMPERATIVE.match(one) for one in map(without_opener, _clauses(text)))


def _is_variant(old: Step, new: Step) -> bool:
    """The same thing done to the same thing, with one value changed."""
    is_same_job = old.action == new.action and not old.is_lookup and not (old.url and old.method == "GET")
    has_target = len(old.values if old.command else _sent(old)) > 1
    return is_same_job and has_target and max(len(old.values - new.values), len(new.values - old.values)) == 1


def _clauses(text: str) -> list[str]:
    return [clause for one in sentences(text) for clause in clauses(one)]


def _bans(text: str) -> list[str]:
    """What the text forbids outright."""
    found = [cues.PROHIBITION.search(clause) for clause in _clauses(text) if not cues.CONDITIONAL.search(clause)]
    return [ban[1] or ban[2] for ban in found if ban]


def _is_forbidden(step: Step, text: str, *, has_successor: bool) -> bool:
    """ "Don't restart" forbids the step. "Don't restart on weekends" only limits it."""
    action = terms(step.action.rpartition("/")[2] or step.action)
    return any(
        (named := terms(banned) & action) and len(terms(banned)) <= len(named) + has_successor for banned in _bans(text)
    )


def _near(items: list[Timed], turn: int, count: int) -> list[Timed]:
    """Up to `count` of those after a turn, or before it if `count` is negative."""
    at = bisect_left(items, turn, key=lambda item: item.turn)
    return items[at : at + count] if count > 0 else items[max(at + count, 0) : at]
