"""How one sentence corrects an earlier value: by denying it, or by giving another of its kind."""

import re
from collections.abc import Container

from conversations.distil import cues
from conversations.distil.speech import Statement, clauses
from conversations.distil.values import URL, is_number, mentions, numbers, overlap, terms, whole

CONTEXT_CHARS = 60
UNIT = re.compile(
    r" ?(%|percent|dollars?|euros?|pounds?|usd|eur|[kmg]b|(?:sec|min|hour|day|week|month|word|row|item|line|"
    r"char)(?=\w*)"
    r"|元|块|万|秒|分钟?|小时|天|周|个月|字|条|行|次|件|人|度)",
    re.IGNORECASE,
)
CHANGE_TERMS = terms(
    "actually instead wrong mistake correction change changed make meant final answer sorry limit threshold number new "
    "cap raised lowered ugh hang wait 改成 改为 应该 记错 说错 搞错 更正 调到 调成 现在 不对 标准 上限 阈值"
)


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


def replaced_number(
    said: Statement, new: str, earlier: list[Statement], gone: Container[str], *, corrects: bool
) -> str:
    """The number of an earlier rule that `new` takes the place of, or nothing."""
    about = terms(_clause_with(said.said, new)) - CHANGE_TERMS
    unit = _unit(said.said, new)
    about -= terms(unit)
    best, best_score = "", 0.0
    for statement in (one for one in earlier if one.stands):
        for old in numbers(statement.text):
            other_unit = _unit(statement.text, old)
            if old in gone or (unit and other_unit and unit != other_unit):
                continue
            theirs = terms(_clause_with(statement.text, old)) - terms(other_unit)
            shared, same_unit = overlap(about, theirs), bool(unit) and unit == other_unit
            restates = len(about & theirs) >= 2 and shared >= 0.75 and (statement.turn < 0 or corrects)
            # "It is 480 now" says so little that it can only mean the number that was last spoken of.
            is_bare = not about and (statement.turn >= 0 or same_unit)
            changes = cues.REPLACEMENT.search(said.said) and shared >= 0.3 and (same_unit or shared >= 0.5)
            score = 1 + shared + same_unit + len(terms(said.said) & terms(statement.text)) / 10
            if (restates or (corrects and (is_bare or changes))) and score >= best_score:
                best, best_score = old, score
    return best or _last_replacement(said, new, earlier, gone, about, corrects=corrects)


def replaced_name(said: Statement, new: str, known: set[str]) -> str:
    """The one earlier address or name that has the form of `new`, in a sentence that announces a change."""
    if not cues.REPLACEMENT.search(said.said):
        return ""
    alike = [old for old in known if not is_number(old) and not mentions(said.said, old) and _are_alike(old, new)]
    return alike[0] if len(alike) == 1 else ""


def _last_replacement(
    said: Statement, new: str, earlier: list[Statement], gone: Container[str], about: set[str], *, corrects: bool
) -> str:
    """A bare correction may itself be corrected: "It is 480 now", then "no, ours is 175"."""
    if about or not corrects:
        return ""
    bare = (one for one in reversed(earlier) if one.turn >= 0 and not terms(one.said) - CHANGE_TERMS)
    return next((old for one in bare for old in numbers(one.said) if old not in gone), "")


def _are_alike(old: str, new: str) -> bool:
    if URL.match(new):
        (old_host, *old_path), (new_host, *new_path) = (
            re.sub(r"^\w+://|\?.*", "", url).strip("/").split("/") for url in (old, new)
        )
        same_end = old_path[-1:] == new_path[-1:] and bool(old_path or terms(old_host) & terms(new_host))
        return bool(URL.match(old)) and (same_end or (old_host == new_host and len(old_path) == len(new_path) > 0))
    same_form = re.sub(r"[A-Za-z0-9]+", "a", old) == re.sub(r"[A-Za-z0-9]+", "a", new)
    return same_form and len(parts := re.split(r"[-_./@]", old)) > 1 and (parts[0] in new or parts[-1] in new)


def _clause_with(sentence: str, value: str) -> str:
    return next((clause for clause in clauses(sentence) if mentions(clause, value)), sentence)


def _unit(sentence: str, number: str) -> str:
    place = whole(number).search(sentence)
    unit = UNIT.match(sentence, place.end()) if place else None
    return unit[1].lower().removesuffix("s") if unit else ""
