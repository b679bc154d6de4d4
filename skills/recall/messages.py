"""What a message says about the round, apart from its subject."""

import re

from skills.recall.language import is_chinese_word, is_han, weight
from skills.recall.text import fold, is_word, terms

SHORT = 600
END_CHARACTERS = 1000
# `/slug` standing alone: not a piece of a path or an address.
NAMED = re.compile(r"(?<![A-Za-z0-9/:.~_<-])[/／]([A-Za-z0-9][A-Za-z0-9-]{0,63})(?![A-Za-z0-9_/-]|\.[A-Za-z0-9])")
NEXT_REQUEST = re.compile(
    r"[,;.?!，；。？！]\s?(?:(?:and )?(?:also|then)\b|再(?![也三])|然[后後]|另外|[顺順]便)| and (?:also|then) ",
    re.IGNORECASE,
)
MOST_REQUESTS = 3
CARRIES_ON = re.compile(
    r"继续|接着|然后|下一|上一|再来|再试|再做|重试|重新|还有|剩下|其余|另一|同样|一样|照旧|照做|刚才|这[个张份条些次]"
    r"|那[个张份条些么]|第[一二三四五六七八九十\d]+|也|呢|改成|换成"
    r"|不对|错了|好的|是的|对的|可以|确认|没错|没问题|^[好对是行嗯再]"
    r"|\b(?:continue|go (?:on|ahead)|keep going|carry on|proceed|next|again|retry|redo|same|another|rest|remaining|too"
    r"|more|instead|(?:what|how) about|(?:this|that|other|first|second|third|last) ones?|yes|yeah|yep|ok|okay|sure"
    r"|correct|confirm(?:ed)?|wrong|them|those|these|it(?! is\b|'s)(?<!is it))\b"
)
MOVES_ON = re.compile(
    r"换个?话题|另外一?件事|题外话|顺便问|^对了,|算了|不用了|再见|就这样|^(?:好的?\W*)?(?:谢谢|多谢|辛苦了)\W*$"
    r"|\b(?:by the way|btw|unrelated|(?:different|new|another) (?:topic|subject|question)|never ?mind"
    r"|forget (?:it|that)|bye|goodbye|that's all)\b|^(?:ok\W*)?(?:thanks|thank you)\W*$"
)
ABOUT_CADAU = re.compile(r"cadau|skill(?![a-z])|workspace|trigger notes|技能|工作区|触发说明")
# An id, a number, an address or a file name.
VALUE = re.compile(r"(?<![!-~])(?=[!-~]{0,80}?(?:\d|[.@/_][a-z]))[!-~]+")
# A word below this weight names no subject.
SUBJECT_WEIGHT = 0.35


def parts_to_read(message: str) -> list[str]:
    """A request stands at the start or the end of whatever is pasted with it, so a long message is read there.

    The first part holds all that is read. The others are what the rest must not drown: a long message's first and
    last lines, or each of a short one's requests.
    """
    message = message.strip()
    if len(message) <= SHORT:
        requests = NEXT_REQUEST.split(message, MOST_REQUESTS - 1)
        return [message, *requests] if len(requests) > 1 else [message]
    first, last = message[: SHORT // 2].partition("\n")[0], message[-SHORT // 2 :].rpartition("\n")[2]
    if len(message) > 2 * END_CHARACTERS:
        message = f"{message[:END_CHARACTERS]}\n{message[-END_CHARACTERS:]}"
    return [message, first, last]


def named_slugs(message: str) -> list[str]:
    return list(dict.fromkeys(slug.lower().rstrip("-") for slug in NAMED.findall(message)))


def is_about_cadau(message: str) -> bool:
    return bool(ABOUT_CADAU.search(fold(message)))


def moves_on(message: str) -> bool:
    return bool(MOVES_ON.search(fold(message)))


def carries_on(message: str) -> bool:
    return bool(CARRIES_ON.search(fold(message)))


def subject(message: str) -> set[str]:
    """The words that could name a subject. Numbers and ids are what a task is given, not what it is about."""
    words = filter(is_word, terms(CARRIES_ON.sub(" ", VALUE.sub(" ", fold(message)))))
    return {word for word in words if weight(word) >= SUBJECT_WEIGHT and (not is_han(word) or is_chinese_word(word))}
