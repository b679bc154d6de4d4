"""Which turns of a conversation a deposit is about, and which clause in them asked for the work."""

import re
from dataclasses import dataclass

from conversations.distil import cues, intent
from conversations.distil.speech import clauses, sentences, without_opener
from conversations.distil.values import URL, either, terms
from conversations.transcripts.messages import Message

Turns = list[tuple[int, Message]]
"""Messages, each with its place in the conversation."""

OPENING_TURNS = 4
ONE_OFF = either(r"\b[A-Z]+-?\d+")
NOUN_PHRASE = either(r"[a-z]+ (?!it|them|this|these)[a-z]+")
BUILDS_ON = either(cues.FOLLOWS_ON.pattern, r"\b(?:it|that)\b|它|完")
DEPOSIT_TERMS = terms(
    "skill save make create generate turn flow reusable update 技能 生成 做成 存成 沉淀 整理 刚才 流程 更新"
)


@dataclass(frozen=True)
class Request:
    turn: int
    sentence: str
    clause: str
    is_explicit: bool
    """Worded as a request, and not merely the clause that the work followed from."""
    occasion: str
    """What the user said just before it, which is what "it" and "take a look" refer to."""


def turns_in_scope(messages: list[Message], *, updating: bool) -> Turns:
    turns = [(turn, message) for turn, message in enumerate(messages) if message["role"] != "system"]
    asks = [
        index for index, (_turn, one) in enumerate(turns) if one["role"] == "user" and intent.detect(one["content"])
    ]
    last_ask = turns[asks[-1]][1]["content"] if asks else ""
    # What came before an earlier deposit is in that skill already.
    for index in reversed(asks):
        later = turns[index + 1 :]
        said = [one["content"] for _turn, one in later if one["role"] == "user"]
        has_work = said and (any(one.get("tool_calls") for _turn, one in later) or len(said) > 2)
        if (updating and len(terms(" ".join(said)) - DEPOSIT_TERMS) > 3) or (has_work and _asks_for_work(said[0])):
            turns = later[next(place for place, (_turn, one) in enumerate(later) if one["role"] == "user") :]
            break
    named = terms(" ".join(one for one in sentences(last_ask) if intent.detect(one))) - DEPOSIT_TERMS

    def fit(task: Turns) -> tuple[int, int]:
        work = [message for _turn, message in task if message["content"] != last_ask]
        return len(named & terms(work[0]["content"] or "")) if work else 0, len(work)

    chosen = max(reversed(_tasks(turns)), key=fit)
    return chosen + [turn for turn in turns[-1:] if turn not in chosen[-1:] and turn[1]["content"] == last_ask]


def find_request(turns: Turns, work: set[str]) -> Request | None:
    """The clause of the opening turns that reads most like a request for `work`, the words of what was then done."""
    first_call = next((turn for turn, message in turns if message.get("tool_calls")), None)
    said = [(turn, message["content"]) for turn, message in turns if message["role"] == "user"]
    opening = [one for one in said if first_call is None or one[0] < first_call][:OPENING_TURNS] or said[:1]
    best: tuple[float, Request] | None = None
    for turn, text in opening:
        occasion = ""
        for sentence in (one for one in sentences(text) if not intent.detect(one)):
            parts = [without_opener(clause) for clause in clauses(sentence)]
            for place, clause in enumerate(parts):
                words = terms(URL.sub("", ONE_OFF.sub("", clause)))
                explicit = is_request(clause) and not (place and _is_detail(clause, sentence))
                # A bare verb takes its object from the clause before: 图太大了，压一下.
                if not (words or (explicit and place)) or cues.SWITCH.match(clause):
                    continue
                score = 3.0 * explicit + bool(cues.QUESTION.search(clause)) + min(len(words & work), 2)
                score -= 2 * bool(cues.RULE.search(clause)) + 2 * (turn != opening[0][0])
                score -= 2 * bool(best and best[1].is_explicit) + bool(best and best[1].sentence == sentence) / 2
                score -= 2 * bool(not explicit and (URL.search(clause) or "${" in clause))
                if best is None or score > best[0]:
                    best = score, Request(turn, sentence, clause, explicit, parts[0] if place else occasion)
            occasion = parts[0] if parts and not cues.IN_PASSING.search(sentence) else ""
    return best[1] if best else None


def _is_detail(clause: str, sentence: str) -> bool:
    """After a comma, "design team" is no order, and nor is an item of a list after a colon."""
    return bool(NOUN_PHRASE.fullmatch(clause) or re.search(rf": [^:]+, {re.escape(clause)}", sentence))


def is_request(clause: str) -> bool:
    asked = cues.POLITE.sub("", clause)
    is_worded = asked != clause or cues.IMPERATIVE.match(clause) or cues.HELP_WITH.match(clause)
    return bool(is_worded) and not (cues.VAGUE.search(asked) or (asked.isascii() and " " not in asked))


def _asks_for_work(text: str) -> bool:
    """As opposed to correcting the work, or saying how it is to be done."""
    opening = [without_opener(clause) for one in sentences(text) for clause in clauses(one)]
    return any(map(is_request, opening)) and not cues.CORRECTION.search(text) and not cues.RULE.search(text)


def _tasks(turns: Turns) -> list[Turns]:
    """Split where the subject changes, and join again where the user goes back."""
    tasks: list[Turns] = [[]]
    said = [(turn, message["content"]) for turn, message in turns if message["role"] == "user"]
    last_rule = next((turn for turn, text in reversed(said) if cues.RULE.search(text) or intent.detect(text)), -1)
    for turn, message in turns:
        if message["role"] == "user" and tasks[-1]:
            opening = sentences(message["content"])[:2]
            switches = any(map(cues.SWITCH.match, opening)) and not cues.RULE.search(" ".join(opening))
            # An errand is a request, at most one call with its result, and the answer. More follows than it took.
            roles = [one["role"] for _turn, one in tasks[-1]]
            follows_errand = roles.count("user") == 1 and len(roles) <= min(4, turns[-1][0] - turn) and turn < last_rule
            if len(tasks) > 1 and any(map(cues.RESUME.match, opening)):
                tasks[-2:] = tasks[-1], tasks[-2]
            elif switches or (follows_errand and _leaves(tasks[-1], message["content"])):
                tasks.append([])
        tasks[-1].append((turn, message))
    return tasks


def _leaves(errand: Turns, text: str) -> bool:
    """A request that has nothing to do with a short errand before it."""
    asked = [clause for one in sentences(text) for clause in map(without_opener, clauses(one)) if is_request(clause)]
    before = " ".join(str(message.get("tool_calls") or message["content"]) for _turn, message in errand)
    was_answered = errand[-1][1]["role"] == "assistant" and not cues.QUESTION.search(errand[-1][1]["content"] or "?")
    is_linked = BUILDS_ON.search(" ".join(asked)) or cues.CORRECTION.search(text) or terms(text) & terms(before)
    return bool(asked) and was_answered and not is_linked and not URL.search(errand[0][1]["content"] or "")
