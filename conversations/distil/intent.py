"""Does a message ask for a deposit? Decided clause by clause, with no model, since a wrong yes writes a skill."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from conversations.distil import intent_words as words

# A request stands at the start or the end of a message. The middle of a long one is pasted material.
EDGE = 400

QUOTED_BLOCK = re.compile(r"```.*?(?:```|\Z)|^ *>[^\n]*", re.DOTALL | re.MULTILINE)
QUOTATION = re.compile(r"[\"“「『《`]([^\"“”「」『』《》`\n]{1,200})[\"”」』》`]|(?<!\w)'([^'\n]{1,200})'(?!\w)")
SENTENCE_END = re.compile(r"(?<=[。!?;\n])|(?<=\.)\s")
CLAUSE_END = re.compile(r",|\s[-—–]+\s|\b(?:but|and then|so that|so)\b|但是|不过|而是", re.IGNORECASE)


@dataclass(frozen=True)
class Intent:
    kind: Literal["create", "update"]
    name: str = ""  # the name to give, or the skill to update, as the user wrote it


def detect(message: str) -> Intent | None:
    if len(message) > 2 * EDGE:
        message = QUOTED_BLOCK.sub(" ", message)
        message = f"{message[:EDGE]}\n{message[max(EDGE, len(message) - EDGE) :]}"
    written = unicodedata.normalize("NFKC", QUOTED_BLOCK.sub(" ", message)).replace("’", "'")
    if not words.TOPIC.search(_simplified(written)):
        return None
    written = QUOTATION.sub(_keep_names, written)
    text = _simplified(written)
    if words.HOLD_OFF.search(text) or words.ABOUT_THE_WORDS.search(text):
        return None

    found: Intent | None = None
    for clause in _requests(text):
        if words.CREATE_PLAINLY.search(clause) or (words.HANDBOOK.search(clause) and words.REUSE.search(text)):
            found = Intent("create", _name(words.GIVEN_NAME, text, written))
        elif kind := _first_verb(clause, text):
            patterns, scope = (words.GIVEN_NAME, text) if kind == "create" else (words.TARGET_NAME, clause)
            found = found or Intent(kind, _name(patterns, scope, written))
    if found is None and (words.MAKE_ONE.search(text) or words.MEND_ONE.search(text)):
        return Intent("create" if words.MAKE_ONE.search(text) else "update")
    return found


def _simplified(text: str) -> str:
    return text.translate(words.TRADITIONAL)


def _keep_names(quotation: re.Match[str]) -> str:
    """Quoted words are mentioned, not said. A quoted name stays."""
    inner = quotation[1] or quotation[2]
    return " " if words.TOPIC.search(_simplified(inner)) else f"«{inner}»"


def _requests(text: str) -> list[str]:
    """The clauses that tell the assistant to do something now."""
    clauses = []
    for sentence in SENTENCE_END.split(text):
        if words.NOT_NOW.search(sentence) or words.OTHER_SENSE.search(sentence):
            continue
        for clause in CLAUSE_END.split(sentence):
            clause = words.FALSE_NEGATION.sub("", clause).strip()
            if not any(veto.search(clause) for veto in (words.NEGATED, words.QUESTION, words.REPORT, words.OTHER_ACT)):
                clauses.append(clause)
    return clauses


def _first_verb(clause: str, text: str) -> Literal["create", "update"] | None:
    """In 更新生成周报技能 the second verb belongs to the name, so the earlier one decides."""
    create, update = words.CREATE.search(clause), words.UPDATE.search(clause)
    if create and (not update or create.start() < update.start()):
        return "create"
    if update or (words.FAULTY.search(clause) and words.MEND_IT.search(text)):
        return "update"
    return None


def _name(patterns: list[re.Pattern[str]], text: str, written: str) -> str:
    for pattern in patterns:
        if match := pattern.search(text):
            name = words.NAME_PADDING.sub("", match[1].strip(" «»:.!?。")).strip(" «»")
            if name:
                # Simplifying keeps every character's place, so the name can be given back as it was typed.
                start = _simplified(written).find(name)
                return written[start : start + len(name)] if start >= 0 else name
    return ""
