"""Which turns of a conversation a deposit is about, and which clause in them asked for the work."""

from dataclasses import dataclass

from conversations.distil import cues, intent
from conversations.distil.speech import clauses, sentences, without_opener
from conversations.distil.values import URL, terms
from conversations.transcripts.messages import Message

Turns = list[tuple[int, Message]]
"""Messages, each with its place in the conversation."""

OPENING_TURNS = 4
DEPOSIT_TERMS = terms(
    "skill save make create generate turn flow reusable update 技能 生成 做成 存成 沉淀 整理 刚才 流程 更新"
)


@dataclass(frozen=True)
class Request:
    turn: int
    clause: str
    is_explicit: bool
    """Worded as a request, and not merely the clause that the work followed from."""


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
        has_work = any(one.get("tool_calls") for _turn, one in later) or len(said) > 2
        if (updating and len(terms(" ".join(said)) - DEPOSIT_TERMS) > 3) or (has_work and _starts_a_task(said)):
            turns = later[next(place for place, (_turn, one) in enumerate(later) if one["role"] == "user") :]
            break
    tasks = _tasks(turns)
    named = terms(" ".join(one for one in sentences(last_ask) if intent.detect(one))) - DEPOSIT_TERMS

    def fit(task: Turns) -> tuple[int, int]:
        work = [message for _turn, message in task if message["content"] != last_ask]
        return len(named & terms(work[0]["content"] or "")) if work else 0, len(work)

    chosen = max(reversed(tasks), key=fit)
    return chosen + [turn for turn in turns[-1:] if turn not in chosen[-1:] and turn[1]["content"] == last_ask]


def find_request(turns: Turns, work: set[str]) -> Request | None:
    """The clause of the opening turns that reads most like a request for `work`, the words of what was then done."""
    first_call = next((turn for turn, message in turns if message.get("tool_calls")), None)
    said = [(turn, message["content"]) for turn, message in turns if message["role"] == "user"]
    opening = [one for one in said if first_call is None or one[0] < first_call][:OPENING_TURNS] or said[:1]
    best: tuple[float, Request] | None = None
    for turn, text in opening:
        for clause in (clause for one in sentences(text) if not intent.detect(one) for clause in clauses(one)):
            clause = without_opener(clause)
            words = terms(URL.sub("", clause))
            if not words or cues.SWITCH.match(clause):
                continue
            explicit = is_request(clause)
            score = 3 * explicit + min(len(words & work), 2) - 2 * bool(cues.RULE.search(clause))
            score -= 2 * (turn != opening[0][0]) + 2 * bool(best and best[1].is_explicit)
            score -= 2 * bool(not explicit and (URL.search(clause) or "${" in clause))
            if best is None or score > best[0]:
                best = score, Request(turn, clause, explicit)
    return best[1] if best else None


def is_request(clause: str) -> bool:
    asked = cues.POLITE.sub("", clause)
    return not cues.VAGUE.search(asked) and (asked != clause or bool(cues.IMPERATIVE.match(clause)))


def _starts_a_task(said: list[str]) -> bool:
    opening = [without_opener(clause) for one in sentences(said[0]) for clause in clauses(one)] if said else []
    return any(map(is_request, opening)) and not cues.CORRECTION.search(said[0])


def _tasks(turns: Turns) -> list[Turns]:
    """Split where the user says that the subject changes, and join again where they go back."""
    tasks: list[Turns] = [[]]
    for turn, message in turns:
        if message["role"] == "user" and tasks[-1]:
            opening = sentences(message["content"])[:2]
            if len(tasks) > 1 and any(map(cues.RESUME.match, opening)):
                tasks[-2:] = tasks[-1], tasks[-2]
            elif any(map(cues.SWITCH.match, opening)) and not cues.RULE.search(" ".join(opening)):
                tasks.append([])
        tasks[-1].append((turn, message))
    return tasks
