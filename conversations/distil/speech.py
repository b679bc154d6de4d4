"""What was said, sentence by sentence, and what each sentence is to the job."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from conversations.distil import cues, intent, intent_words
from conversations.distil.values import either, in_digits, mentions, names, numbers, terms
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
CONCRETE = re.compile(r"\d|\b[A-Z]{2,}\b|\[[^\]]{2,30}\]|[\"“「][^\"”」]{2,40}[\"”」]|`[^`]+`|\$\{")
FAVOUR = either(r"(?:can|could|would) you|let's", r"帮|麻烦|你能")
ADDS_A_STEP = either(r"(?:if|when|before|after) (?!i\b|you (?:can|could))", r"如果|要是|先.{2,}再")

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

    @cached_property
    def values(self) -> list[str]:
        return names(self.said) + numbers(self.said)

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
    listed = {LIST_MARK.sub("", line).strip() for line in text.split("\n") if LIST_MARK.match(line)}
    is_input = False
    said = sentences(in_digits(text, least=100))
    # People give their rules in a row.
    among_rules = not request and any(_judge(one, topic, "", 2)[1] in ("rule", "setting") for one in said)
    needed = 1 if among_rules else 2
    for sentence in said:
        opens_input = INPUT_LABEL.search(sentence) or (
            request in sentence and re.search(r"：|: ", sentence[sentence.find(request) :][: len(request) + 2])
        )
        is_input = is_input or bool(request and opens_input and not cues.RULE.search(sentence))
        kept, kind = _judge(sentence, topic, request, needed)
        if is_input and not cues.RULE.search(sentence) and "://" not in sentence:
            kind = "aside"
        elif kind == "aside" and sentence in listed and cues.IMPERATIVE.match(sentence):
            kept, kind = sentence, "rule"
        if kind == "exception":
            # "Give her admin too. That's a one-off." speaks of the sentence before.
            if found and not names(sentence) + numbers(sentence) and len(terms(sentence)) < 5:
                is_rule = cues.RULE.search(found[-1].said) or cues.COMPARISON.search(found[-1].said)
                found[-1].kind = found[-1].kind if is_rule else "exception"
            found.append(Statement(turn, kept, kept, kind))
            sentence = sentence.replace(kept, "")
            kept, kind = _judge(sentence, topic, request, needed) if cues.RULE.search(sentence) else ("", "aside")
        found.append(Statement(turn, kept, sentence, kind))
    return found


def _judge(sentence: str, topic: set[str], request: str, needed: int) -> tuple[str, Kind]:
    """A sentence is kept on one sure sign or `needed` weaker ones, without its clauses of small talk."""
    if cues.ONE_OFF.search(sentence):
        return _exception(sentence), "exception"
    text = without_opener(_without_deposit_request(sentence))
    if len(clauses(text)) == 1 and (excluded := cues.EXCLUSION.match(text.rstrip("。.!！"))):
        return excluded[excluded.lastgroup or 0], "exclusion"
    if (cues.QUESTION.search(text) or cues.WISH.search(text)) and not cues.RULE.search(text) and "://" not in text:
        return text, "aside"
    parts = [*CLAUSE_END.split(text), ""]
    signs = [None if request and request in clause else _signs(clause, topic) for clause in parts[::2]]
    seen = set().union(*filter(None, signs))
    if not (request or None in signs or cues.IN_PASSING.search(text)) and len(terms(text)) + len(numbers(text)) > 1:
        seen.add("timeless")
    if not (request or None in signs) and len(numbers(text)) > 2:
        seen.add("figures")
    # The rest of the request's own turn mostly holds what it is to be done to.
    is_weak = len(seen) < (needed if "timeless" in seen else 2) or (request and "directs" not in seen)
    gives_details = request and request in text and not cues.DIRECTS.search(text.partition(request)[2])
    if "sure" not in seen and (is_weak or gives_details or len(text.split()) == 1 == len(terms(text))):
        return text, "aside"
    bearing = [index for index, sign in enumerate(signs) if sign or "timeless" in seen]
    # A list runs on, as in "three headings: A, B, C", and so does a condition.
    first = next((at for at in bearing if not request or (signs[at] or set()) & {"sure", "directs"}), bearing[0])
    runs_on = re.search("[:：]", "".join(parts[2 * first :])) or ADDS_A_STEP.match(parts[2 * first])
    last = len(signs) - 1 if runs_on else bearing[-1]
    kept = "".join(parts[2 * at] + parts[2 * at + 1] for at in range(first, last + 1) if signs[at] is not None)
    kept = without_opener(kept).rstrip(" ,;，；:")
    return kept, "rule" if cues.DIRECTS.search(kept) or numbers(kept) else "setting"


def _signs(clause: str, topic: set[str]) -> set[str] | None:
    """What speaks for a clause being about the job. None for one that is surely not."""
    clause = without_opener(clause)
    named = [name for name in names(clause) if not PLACEHOLDER.fullmatch(name)]
    is_chat = cues.PERSONAL.search(clause) or cues.PAST.search(clause.rstrip("。.")) or FAVOUR.match(clause)
    is_rule = cues.RULE.search(clause) or cues.DONE.search(clause) or ADDS_A_STEP.match(clause)
    takes_back = (cues.REJECTION.search(clause) or cues.UNDO.search(clause)) and not ADDS_A_STEP.match(clause)
    if takes_back or (is_chat and not is_rule and not named):
        return {"sure"} if "://" in clause else None
    signs = {
        "sure": is_rule or named,
        "directs": cues.SOFT_RULE.search(clause) or cues.IMPERATIVE.match(clause) or cues.FAILURE.search(clause),
        "concrete": CONCRETE.search(clause) or (HAN.search(clause) and re.search("[A-Za-z]{3}", clause)),
        "on topic": terms(clause) & topic or PLACEHOLDER.search(clause),
    }
    return {name for name, is_there in signs.items() if is_there}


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
    parts = re.split(r"([，；：]|[,;:] | so that | so | to say |(?<=skill) that )", sentence)
    asks = intent.detect(sentence)
    for index in range(0, len(parts), 2):
        if intent_words.TOPIC.search(parts[index]) or (
            asks and mentions(parts[index], asks.name) and not numbers(parts[index])
        ):
            inside = re.search(r"(?:技能[里中]的?|\bskill should )(.+)", parts[index])
            keeps = inside and names(inside[1]) + numbers(inside[1])
            parts[index : index + 2] = [inside[1], *parts[index + 1 : index + 2]] if inside and keeps else ["", ""]
    rest = "".join(parts).strip(" ，,；;：:")
    return rest if not asks or asks.kind == "update" or names(rest) + numbers(rest) else ""
