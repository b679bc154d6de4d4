"""Whether a conversation holds a job that was done, and if not, which questions of the task card it leaves open."""

from cadau.i18n import gettext as _
from conversations.distil import cues
from conversations.distil.evidence import Evidence
from conversations.distil.handbook import NUMBERED_STEP
from conversations.distil.speech import sentences, without_opener
from conversations.distil.values import either

# A reply that only greets, promises or apologises.
NO_RESULT = either(
    r"^(?:i(?:'d| would| can| will|'ll|'m| am)\b.{0,40}\b(?:help|assist|happy|glad|sorry|need|here)|"
    r"(?:please|just) (?:send|share|paste|provide|tell|upload|let)|of course|certainly|no problem|"
    r"you're welcome|once you)",
    r"^(?:请(?:把|先|提供|告诉|发|上传|问)|没问题|当然|可以的?[。！]?$|不客气|我(?:可以|来|会|需要|能)|需要你|"
    r"你(?:先|把))",
)


def open_questions(evidence: Evidence) -> list[str]:
    """Empty when there is enough to write a skill from."""
    rules = [one for one in evidence.statements if one.stands]
    asked = evidence.request is not None and evidence.request.is_explicit
    if evidence.worked or (not evidence.steps and _was_done_in_words(evidence, len(rules), asked=asked)):
        return []
    said = " ".join(one.said for one in evidence.statements)
    questions = [
        (not asked, _("What does the user say, and when?")),
        (True, _("What do they bring, and which steps follow?")),
        (not cues.DONE.search(said), _("What counts as done?")),
        (not cues.FAILURE.search(said), _("When should it stop, or not apply?")),
    ]
    return [question for is_open, question in questions if is_open]


def _was_done_in_words(evidence: Evidence, rules: int, *, asked: bool) -> bool:
    """A result was delivered on request, or either side spelled the procedure out."""
    start = evidence.request.turn if evidence.request else 0
    replies = [text for turn, text in evidence.replies if turn > start]
    delivered = any(_is_result(sentence) for text in replies for sentence in sentences(text) or [text])
    explained = any(
        len([one for one in NUMBERED_STEP.findall(text) if not cues.QUESTION.search(one)]) > 1 for text in replies
    )
    # In a service dialogue the user only states a trouble, and the assistant finds out the rest.
    if sum(bool(cues.ASKS_FOR_DETAIL.search(text)) for text in replies[:-1]) > 1:
        asked = asked or any(map(_is_result, sentences(replies[-1])))
    return (asked and delivered) or explained or rules >= 3 or (rules >= 2 and delivered)


def _is_result(sentence: str) -> bool:
    text = without_opener(sentence).strip("。.!！")
    return len(text) > 2 and not (cues.QUESTION.search(text) or cues.REFUSAL.search(text) or NO_RESULT.search(text))
