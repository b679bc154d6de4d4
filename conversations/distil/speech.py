"""What was said, sentence by sentence, and what each sentence is to the job."""

import re
from dataclasses import dataclass
from typing import Literal

from conversations.distil import cues, intent, intent_words
from conversations.distil.values import mentions, names, numbers, terms
from skills.pack.code import blank_fences
from skills.pack.merge import LIST_MARK
from skills.pack.secrets import PLACEHOLDER
from skills.pack.slugs import HAN

# Longer than this, a sentence or a turn is pasted material.
SENTENCE_CHARS = 400
TURN_SENTENCES = 60

SENTENCE_END = re.compile(
    r"(?<=[。！？])(?![”」])|(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\d\.)\s+|(?<=\d\.)\s+(?=[A-Z])|\n"
)
# Captured, so that the clauses join again as they were written.
CLAUSE_END = re.compile(r"([，；]|[,;] (?![^{\[(]*[}\])])|(?<=[a-z]): (?=[a-z]+ )| [-—–] )")
ATTACHMENT = re.compile(r"\[(?:image|file|audio|附件|attach)[^\]]{0,200}\]|#{3}\w+#{3}", re.IGNORECASE)
# After such a label come the things to work on, not the way to work.
INPUT_LABEL = re.compile(r"(?:\b(?:notes|text|transcript|data|issue)|如下|内容|原文|素材|记录)[:：]", re.IGNORECASE)
MARKED = re.compile(r"\[[^\]]{2,30}\]|[\"“「][^\"”」]{2,40}[\"”」]|`[^`]+`")

Kind = Literal["rule", "setting", "exception", "exclusion", "aside"]


@dataclass
class Statement:
    turn: int
    text: str
    """The part that bears on the job."""
    said: str
    """The whole sentence."""
    kind: Kind
    withdrawn: bool = False

    @property
    def stands(self) -> bool:
        return self.kind in ("rule", "setting") and not self.withdrawn


def sentences(text: str) -> list[str]:
    prose = ATTACHMENT.sub("", blank_fences(text))
    lines = "\n".join(LIST_MARK.sub("", line) for line in prose.split("\n"))
    found = [one for part in SENTENCE_END.split(lines) if 1 < len(one := part.strip()) <= SENTENCE_CHARS]
    half = TURN_SENTENCES // 2
    if len(found) <= TURN_SENTENCES:
        return found
    corrections = [one for one in found[half:-half] if cues.RULE.search(one) and cues.CORRECTION.search(one)]
    return found[:half] + corrections[:half] + found[-half:]


def clauses(sentence: str) -> list[str]:
    return [clause for part in CLAUSE_END.split(sentence)[::2] if (clause := part.strip(" 。.!！?？"))]


def without_opener(text: str) -> str:
    return cues.OPENER.sub("", text.strip()).strip()


def read_statements(turn: int, text: str, topic: set[str], request: str = "") -> list[Statement]:
    """One turn of the user's. `topic` holds the words of the work; `request` is the clause that asked for it."""
    found: list[Statement] = []
    listed = {line.strip() for line in map(_list_item, text.split("\n")) if line}
    is_input = False
    for sentence in sentences(text):
        is_input = is_input or bool(request and INPUT_LABEL.search(sentence) and not cues.RULE.search(sentence))
        kept, kind = _judge(sentence, topic, request)
        if is_input and not cues.RULE.search(sentence):
            kind = "aside"
        elif kind == "aside" and sentence in listed and cues.IMPERATIVE.match(sentence):
            kept, kind = sentence, "rule"
        if kind == "exception":
            # "Give her admin too. That's a one-off." speaks of the sentence before.
            if found and not names(sentence) + numbers(sentence) and len(terms(sentence)) < 5:
                found[-1].kind = "exception" if not cues.RULE.search(found[-1].said) else found[-1].kind
            found.append(Statement(turn, kept, kept, kind))
            sentence = sentence.replace(kept, "")
            kept, kind = _judge(sentence, topic, request) if cues.RULE.search(sentence) else ("", "aside")
        found.append(Statement(turn, kept, sentence, kind))
    return found


def _list_item(line: str) -> str:
    return LIST_MARK.sub("", line) if LIST_MARK.match(line) else ""


def _judge(sentence: str, topic: set[str], request: str) -> tuple[str, Kind]:
    if cues.ONE_OFF.search(sentence):
        return _exception(sentence), "exception"
    text = without_opener(_without_deposit_request(sentence))
    if len(clauses(text)) == 1 and (excluded := cues.EXCLUSION.match(text.rstrip("。.!！"))):
        return excluded[excluded.lastgroup or 0], "exclusion"
    if cues.QUESTION.search(text) and not cues.RULE.search(text):
        return text, "aside"
    parts = CLAUSE_END.split(text)
    weights = [0 if request and request in clause else _weight(clause, topic) for clause in parts[::2]]
    if max(weights) < 2:
        return text, "aside"
    first = weights.index(2)
    while first and not (request and request in parts[2 * first - 2]) and _leads_into(*parts[2 * first - 2 :: 2][:2]):
        first -= 1
    bearing = [first, *(index for index, weight in enumerate(weights) if weight)]
    # A list runs on past its last cue: "three headings: A, B, C".
    last = len(weights) - 1 if re.search("[:：]", "".join(parts[2 * bearing[0] :])) else bearing[-1]
    kept = without_opener("".join(parts[2 * bearing[0] : 2 * last + 1]))
    return kept, "rule" if cues.RULE.search(kept) or cues.SOFT_RULE.search(kept) or numbers(kept) else "setting"


def _leads_into(clause: str, following: str) -> bool:
    clause = without_opener(clause.strip() + ",").rstrip(",")
    is_about_the_past = cues.PAST.search(clause) or cues.PERSONAL.match(clause)
    return bool(
        clause and not is_about_the_past and (cues.CONDITIONAL.search(clause) or cues.PREDICATE.match(following))
    )


def _weight(clause: str, topic: set[str]) -> int:
    """2 for a clause that is worth keeping, 1 for one that may belong to a neighbour that is, 0 for small talk."""
    clause = without_opener(clause)
    named = [name for name in names(clause) if not PLACEHOLDER.fullmatch(name)]
    if cues.PAST.search(clause.rstrip("。.")) and not named and not cues.CONDITIONAL.match(clause):
        return 0
    if cues.PERSONAL.match(clause) or cues.REJECTION.search(clause) or cues.UNDO.search(clause):
        return 2 if any("://" in name for name in named) else 0
    if cues.RULE.search(clause) or cues.DONE.search(clause) or named:
        return 2
    directs = bool(cues.SOFT_RULE.search(clause) or cues.IMPERATIVE.match(clause) or cues.FAILURE.search(clause))
    on_topic = len(terms(clause) & topic)
    concrete = bool(numbers(clause) or MARKED.search(clause) or PLACEHOLDER.search(clause))
    concrete |= bool(HAN.search(clause) and re.search("[A-Za-z]{3}", clause))
    if cues.VAGUE.search(clause) or (cues.POLITE.match(clause) and not clause.startswith(("先", "再"))):
        return int(concrete)
    if (directs and (concrete or on_topic)) or (PLACEHOLDER.search(clause) and len(terms(clause)) > 2):
        return 2
    return int(directs or concrete or on_topic > 1)


def _exception(sentence: str) -> str:
    """The clauses that hold for this once: all of them, but for a standing rule before or after."""
    parts = CLAUSE_END.split(sentence)
    at = next((index for index in range(0, len(parts), 2) if cues.ONE_OFF.search(parts[index])), 0)
    start = at if cues.RULE.search("".join(parts[:at])) else 0
    end = next((index for index in range(at + 2, len(parts), 2) if cues.IN_GENERAL.search(parts[index])), len(parts))
    return "".join(parts[start:end])


def _without_deposit_request(sentence: str) -> str:
    """ "Update the skill: the limit is 200 now" holds a rule as well."""
    if not intent_words.TOPIC.search(sentence):
        return sentence
    parts = re.split(r"([，；：]|[,;:] | so that | so | to say )", sentence)
    asks = intent.detect(sentence)
    for index in range(0, len(parts), 2):
        if intent_words.TOPIC.search(parts[index]) or (asks and mentions(parts[index], asks.name)):
            inside = re.search(r"(?:技能[里中]的?|\bskill should )(.+)", parts[index])
            keeps = inside and names(inside[1]) + numbers(inside[1])
            parts[index : index + 2] = [inside[1], *parts[index + 1 : index + 2]] if inside and keeps else ["", ""]
    rest = "".join(parts).strip(" ，,；;：:")
    return rest if not asks or asks.kind == "update" or names(rest) + numbers(rest) else ""
