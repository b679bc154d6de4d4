"""Reads trigger notes as people write them: when a skill applies, and which scenes it excludes."""

import re
from dataclasses import dataclass

# A quoted phrase. A straight single quote counts only away from letters, so that apostrophes do not pair up.
QUOTED = re.compile(
    r"“([^“”\n]{1,200})”|「([^「」\n]{1,200})」|『([^『』\n]{1,200})』|\"([^\"\n]{1,200})\"|‘([^‘’\n]{1,200})’"
    r"|(?<![A-Za-z0-9])'((?:[^'\n]|(?<=[a-z])'(?=[a-z])){1,200})'(?![A-Za-z0-9])"
)
ASIDE = re.compile(r"\([^()]{0,200}\)|（[^（）]{0,200}）")
SENTENCE_END = re.compile(r"[。！？\n]|(?<!e\.g)(?<!i\.e)(?<!\bvs)[.!?](?=\s)")
BULLET = re.compile(r"\s*(?:[-*•·]|\d{1,2}[.)、])\s")

# The words that open an exclusion. Look-alikes (无需, 不仅, 故障排除, "even if they don't") are absent on purpose.
EXCLUDES = re.compile(
    r"""[*_【\[]{0,2}(?:
        也?不[适適](?:用|合)(?:[于於]|的?(?:[场場]景|情[况況形]|[范範][围圍]))?
      | (?:[请請]勿|切勿|不要|不[应應得可能][该該]?)(?:[将將把][^，。；\n]{1,8}?)?用[于於来來]
      | 不(?:用[于於]|[负負][责責]|[处處]理|(?:[应應][该該]?|要)?(?:[触觸][发發]|激活)(?:[于於]|[场場]景|[条條]件)?)
      | (?:何[时時]不(?:要|[应應][该該]?)?使?用|(?<![\w])排除(?:[场場]景)?)(?=[*\s]{0,3}[:：])
      | \b(?:(?:do\s+not|don['’]t|never|should\s+not|must\s+not)\s+(?:be\s+)?(?:use|trigger|invoke|activate)(?:e?d)?
             (?:\s+(?:this\s+skill|this|it))?(?:\s+(?:for|when|to|if|on|as|with|in)\b|(?=[*\s]{0,3}:))
           | (?:this\s+skill\s+|it\s+)?(?:is\s+)?not\s+(?:(?:intended|meant|suitable|designed|used)\s+)?for\b
           | not\s+applicable(?:\s+(?:to|for|when)\b)?
           | (?:does\s+not|doesn['’]t)\s+(?:handle|cover|apply\s+(?:to|when)|trigger\s+(?:on|for|when))\b
           | skip(?:\s+(?:this\s+skill|this|it))?\s+(?:when|if|for)\b
           | (?:when\s+not\s+to\s+use|out\s+of\s+scope|skip|excludes?|exclusions)(?=[*\s]{0,3}:)
           | (?<=[;,]\s)not\s+when\b)
    )[*_】\]]{0,2}[ \t]{0,3}(?P<colon>[:：])?[*_]{0,2}""",
    re.IGNORECASE | re.VERBOSE,
)
# A sentence that sends a scene to another skill: "For X, use Y", "Use Y instead for X", "如需 X，请改用 Y".
REDIRECTS = [
    re.compile(
        r"\W*for\s(?!best|example|more|details)(?P<scene>.{3,200}?),?\s(?:use|see|prefer)\s"
        r"(?!this\b|it\b|when\b)(?:\S+\s){0,4}\S+\s*$",
        re.IGNORECASE | re.DOTALL,
    ),
    re.compile(
        r"\W*(?:if|when|to)\s(?P<scene>.{3,200}?),\s(?:use|see)\s(?!this\b|it\b).{1,80}\sinstead\W*$",
        re.IGNORECASE | re.DOTALL,
    ),
    re.compile(
        r"\W*use\s(?!this\b|it\b|when\b|for\b).{1,80}?\sinstead\s(?:for|when|if|to)\s(?P<scene>.+)",
        re.IGNORECASE | re.DOTALL,
    ),
    re.compile(r"\W*(?:如果|如需|若要|若|如)?(?P<scene>[^，。]{2,80})，?[请請应應](?:改用|[转轉]用)(?![本此])"),
]
# The start of a sentence that returns to what the skill is for.
APPLIES = re.compile(
    r"[\s*_#【\[-]{0,12}(?:[适適]用|使用[场場]景|用途|[当當]|.{0,4}(?:[触觸][发發]|trigger|信[号號]|关键词)"
    r"|(?:also\s+|only\s+)?(?:use|applicable|applies|invoke|activate|keywords?|when\s+to\s+use)\b)",
    re.IGNORECASE,
)
# A label that says only "this is the applicable part", and is dropped.
APPLICABLE_LABEL = re.compile(
    r"(?:^|(?<=[\s。；;]))[*_【\[]{0,2}(?:[适適]用(?:[于於]|[场場]景|[范範][围圍])?|applicable|use\swhen|when\sto\suse)"
    r"[*_】\]]{0,2}\s?[:：][*_]{0,2}\s*",
    re.IGNORECASE,
)
# What follows a scene without being one: the reason, or the skill to use in its place.
AFTERTHOUGHT = re.compile(
    r"(?:\s[–-]\s(?=use|that|those|this|see)|[—→]|->|[,;]\s(?:use|see|which|that)\s|\sbecause\s"
    r"|[，；](?:[请請应應]|那是|因[为為]|此[时時]|[这這]些|改用))[^。；\n]*",
    re.IGNORECASE,
)
SCENE_BREAK = re.compile(r"[、，,；;。\n]|\.(?:\s|$)|\s-\s|以及|\snor\s")
EITHER = re.compile(r"或者|或是|或|\sor\s")
SCENE_FILLER = re.compile(
    r"^(?:[\W_]|(?:or|and|nor|for|to|when|if|the\suser|users?)\s|也?不[适適]用[于於]?|[或及](?:者)?|用[户戶])+"
    r"|等?的?(?:[场場]景|情[况況形])$"
)
EDGE = " \t\r\n*_-•:：,，;；"


@dataclass(frozen=True)
class TriggerNotes:
    applicable: str
    not_applicable: str
    phrases: tuple[str, ...] = ()
    """What the applicable part quotes: things a user would say."""
    exclusions: tuple[str, ...] = ()
    """The excluded scenes, one phrase each."""


def split_notes(description: str) -> TriggerNotes:
    """Separate the two parts, without their labels. Notes that exclude nothing are all applicable."""
    applies: list[str] = []
    excludes: list[str] = []
    labelled = unfinished = False
    previous = ""
    for sentence, outline in _sentences(description):
        if not sentence.strip():
            (excludes if labelled or unfinished else applies).append(sentence)
        elif marker := EXCLUDES.search(outline):
            before = sentence[: marker.start()]
            continues = bool(excludes) and unfinished and not APPLIES.match(before)
            (excludes if continues else applies).append(before if before.strip(EDGE) else "\n" * ("\n" in before))
            resumed = APPLICABLE_LABEL.search(outline, marker.end())
            end = resumed.start() if resumed else len(sentence)
            excludes.append("\n" + sentence[marker.end() : end].lstrip(" "))
            applies.append(sentence[end:])
            labelled = bool(marker["colon"]) and not before.strip(EDGE + "#") and not resumed
            unfinished = _is_unfinished(sentence) and not resumed
        elif scene := _redirected_scene(sentence, outline):
            excludes.append("\n" + scene + "\n")
            unfinished = False
        elif _continues(sentence, previous, labelled=labelled, unfinished=unfinished):
            excludes.append(sentence)
            unfinished = _is_unfinished(sentence)
        else:
            applies.append(sentence)
            labelled = unfinished = False
        previous = sentence
    applicable = _tidy(APPLICABLE_LABEL.sub("", "".join(applies)))
    not_applicable = _tidy("".join(excludes))
    return TriggerNotes(applicable, not_applicable, _quoted(applicable), _scenes(not_applicable))


def _sentences(text: str) -> list[tuple[str, str]]:
    """Each sentence with its outline: the same length, quotations and asides blanked so that they decide nothing."""
    outline = text
    for pattern in (QUOTED, ASIDE):
        outline = pattern.sub(lambda match: "~" * len(match[0]), outline)
    ends = [match.end() for match in SENTENCE_END.finditer(outline)]
    spans = zip([0, *ends], [*ends, len(text)], strict=True)
    return [(text[start:end], outline[start:end]) for start, end in spans if start < end]


def _is_unfinished(sentence: str) -> bool:
    return not sentence.rstrip().endswith(tuple("。！？.!?"))


def _continues(sentence: str, previous: str, *, labelled: bool, unfinished: bool) -> bool:
    """Whether an exclusion runs on: over a wrapped line, or along the line or list that its label heads."""
    if labelled and BULLET.match(sentence):
        return True
    if APPLIES.match(sentence):
        return False
    return (unfinished and previous != "\n") or (labelled and not previous.endswith("\n"))


def _redirected_scene(sentence: str, outline: str) -> str:
    for pattern in REDIRECTS:
        if match := pattern.match(outline):
            return sentence[match.start("scene") : match.end("scene")]
    return ""


def _tidy(text: str) -> str:
    lines = (line.strip() for line in text.splitlines())
    return "\n".join(line for line in lines if line.strip(EDGE)).strip(" :：,，;；")


def _quoted(text: str) -> tuple[str, ...]:
    phrases = (match[match.lastindex or 0].strip(EDGE) for match in QUOTED.finditer(text))
    return tuple(dict.fromkeys(phrase for phrase in phrases if phrase))


def _scenes(not_applicable: str) -> tuple[str, ...]:
    scenes: list[str] = []
    # A line that wraps in the middle of an English sentence is not the end of a scene.
    text = re.sub(r"(?<=[a-z,])\n(?=[a-z])", " ", QUOTED.sub(_unquote, ASIDE.sub("", not_applicable)))
    for part in SCENE_BREAK.split(AFTERTHOUGHT.sub("", text)):
        scenes += _alternatives(SCENE_FILLER.sub("", part.strip(EDGE)))
    return tuple(dict.fromkeys(scene for scene in (scene.strip(EDGE) for scene in scenes) if len(scene) > 1))


def _unquote(match: re.Match[str]) -> str:
    """A quotation is a scene by itself, unless it is a term in the middle of a Chinese one."""
    phrase = match[match.lastindex or 0]
    before = match.string[max(match.start() - 1, 0) : match.start()]
    return phrase if before.isalpha() and before not in "说說如问問" else f"、{phrase}、"


def _alternatives(scene: str) -> list[str]:
    """Split at "or". A lone verb shares the object that follows: 新建或删除日程 is 新建日程 and 删除日程."""
    *firsts, last = (choice.strip() for choice in EITHER.split(scene))
    if last.isascii():
        shared = last.partition(" ")[2]
        return [*(first if " " in first else f"{first} {shared}" for first in firsts), last]
    return [*(first + last[2:] if len(first) == 2 else first for first in firsts), last]
