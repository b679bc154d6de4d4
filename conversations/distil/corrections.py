"""How one sentence corrects an earlier value: by denying it, or by giving another of its kind."""

import re
from typing import NamedTuple

from conversations.distil import cues
from conversations.distil.cues import COMPARISON, LEAST, MOST
from conversations.distil.speech import Statement, clauses
from conversations.distil.values import URL, is_number, mentions, numbers, overlap, terms, whole

CONTEXT_CHARS = 60
BRIEF_TERMS = 3
UNIT = re.compile(r" ?(%|[A-Za-z]+|个?[\u3400-\u9fff])")
SAME_UNIT = {"percent": "%", "块": "元", "min": "minut", "usd": "dollar"}
CHANGE_TERMS = terms(
    "actually instead wrong mistake correction change changed make meant final answer sorry limit threshold number new "
    "cap raised lowered ugh hang wait 改成 改为 应该 记错 说错 搞错 更正 调到 调成 现在 不对 标准 上限 阈值"
)


class Change(NamedTuple):
    old: str
    new: str
    is_all_said: bool
    """The correcting sentence says nothing else."""


def is_negated(sentence: str, value: str) -> bool:
    """ "Not 30 but 45", "stop using X", "X 已下线"."""
    if value not in sentence:
        return False
    for match in whole(value).finditer(sentence):
        before = sentence[max(match.start() - CONTEXT_CHARS, 0) : match.start()]
        # A path is denied together with the host in front of it.
        before = re.sub(r"\w+://\S*$", "", before)
        after = sentence[match.end() : match.end() + CONTEXT_CHARS]
        # "page_size 改成 250" changes a field's value. "300 改成 250" replaces this one.
        if change := cues.CHANGED_TO.match(after):
            new = change["new"]
            return bool(numbers(new)) if is_number(value) else _are_alike(value, new) or value[0] == new[0] == "/"
        denied = cues.NEGATED_BEFORE.search(before) or cues.NEGATED_AFTER.match(after)
        if denied and not cues.CONDITIONAL.search(_clause_with(sentence, value)):
            return True
    return False


def replaced_number(said: Statement, new: str, rules: list[tuple[int, str]], *, corrects: bool) -> Change | None:
    """The number in `rules` that `new` takes the place of."""
    clause, unit = _clause_with(said.said, new), _unit(said.said, new)
    about = _subject(clause, unit) - CHANGE_TERMS
    # A word of change belongs to the number in its own clause.
    is_replacement = any(
        cues.REPLACEMENT.search(one) for one in clauses(said.said) if one == clause or not numbers(one)
    )
    best, best_score, figures = None, 0.0, numbers(said.said)
    for turn, rule in rules:
        # With no word of correction, only a number with the same unit can be meant.
        for old in numbers(rule) if turn < 0 or corrects or (unit and unit in rule) else ():
            other, other_unit = _clause_with(rule, old), _unit(rule, old)
            # "5 is too many, 3 will do" names the number that it is about.
            is_named = corrects and figures == [old, new]
            if (unit and other_unit and unit != other_unit and not is_named) or _are_two_bounds(clause, other):
                continue
            theirs, same_unit = _subject(other, unit) or _subject(rule, unit), bool(unit) and unit == other_unit
            shared, in_sentence = overlap(about, theirs), (terms(said.said) - {unit}) & terms(rule)
            restates = len(about & theirs) >= 2 and (shared >= 0.75 if turn < 0 or corrects else theirs <= about)
            if turn < 0 and not is_replacement and about - terms(rule):
                continue  # A rule for a narrower case stands beside the skill's own.
            changes = is_replacement and shared >= (0.3 if same_unit else 0.5)
            # "It is 480 now" says so little that it can only mean the number that was last spoken of.
            is_brief = len(about) <= BRIEF_TERMS * same_unit and not (
                about and COMPARISON.search(clause) and not restates
            )
            is_bare = is_brief and bool(corrects or (same_unit and in_sentence)) and (turn >= 0 or same_unit)
            is_bare = is_bare or is_named
            score = 1 + shared + same_unit + len(in_sentence) / 10
            if (restates or changes or is_bare) and score >= best_score:
                # One digit is told from a step's number only by the word after it.
                tail = word[0] if len(old) == 1 and (word := UNIT.match(other.partition(old)[2])) else ""
                best, best_score = Change(old + tail, new + tail, is_bare and set(said.values) <= {old, new}), score
    return best


def replaced_name(said: Statement, new: str, known: set[str]) -> str:
    """The one earlier address or name that has the form of `new`, in a sentence that announces a change."""
    if not cues.REPLACEMENT.search(said.said):
        return ""
    alike = [old for old in known if not is_number(old) and not mentions(said.said, old) and _are_alike(old, new)]
    return alike[0] if len(alike) == 1 else ""


def _are_alike(old: str, new: str) -> bool:
    if URL.match(new):
        (old_host, *old_path), (new_host, *new_path) = (
            re.sub(r"^\w+://|\?.*", "", url).strip("/").split("/") for url in (old, new)
        )
        same_end = old_path[-1:] == new_path[-1:] and bool(old_path or terms(old_host) & terms(new_host))
        return bool(URL.match(old)) and (same_end or (old_host == new_host and len(old_path) == len(new_path) > 0))
    same_form = re.sub(r"[A-Za-z0-9]+", "a", old) == re.sub(r"[A-Za-z0-9]+", "a", new)
    return same_form and len(parts := re.split(r"[-_./@]", old)) > 1 and (parts[0] in new or parts[-1] in new)


def _are_two_bounds(first: str, second: str) -> bool:
    return any(LEAST.search(one) and MOST.search(other) for one, other in ((first, second), (second, first)))


def _subject(clause: str, unit: str) -> set[str]:
    return terms(COMPARISON.sub(" ", clause)) - {unit}


def _clause_with(sentence: str, value: str) -> str:
    return next((clause for clause in clauses(sentence) if mentions(clause, value)), sentence)


def _unit(sentence: str, number: str) -> str:
    place = whole(number).search(sentence)
    unit = UNIT.match(sentence, place.end()) if place else None
    # "In", "is" and 的 follow a number without being its unit.
    word = "".join(terms(unit[1]) if unit and unit[1].isalpha() and unit[1].isascii() else unit[1] if unit else "")
    return "" if word in "的就是才以了" else SAME_UNIT.get(word, word)
