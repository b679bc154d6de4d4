"""A name, trigger notes and first trigger tests, from the words in which the user asked."""

import re

from conversations.distil import cues
from conversations.distil.evidence import Evidence
from conversations.distil.parameters import Parameters
from conversations.distil.scope import is_request
from conversations.distil.speech import clauses, sentences, without_opener
from conversations.distil.values import URL, either, likeness, terms
from conversations.distil.wording import WORDING
from skills.pack.trigger_notes import split_notes

MAX_PHRASES = 5
PHRASE_WORDS = 9
PHRASE_CHARS = 18
GAP = "\0"

MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
DAYS = "(?:mon|tues|wednes|thurs|fri|satur|sun)day|today|tomorrow|yesterday|tonight"
# What ties a request to one occasion.
OCCASION = either(
    rf"<[^<>]*>|\$\{{\w+\}}|\([^()]*\)|[\"“][^\"”]*[\"”]|"
    rf"\b(?:(?:last|this|next) (?:week|month|quarter|year|night)|{DAYS}|"
    rf"{MONTHS}|q[1-4])\b(?:'s)?|[$#]?\b\d[\w:.,%/-]*(?: ?[ap]m\b)?",
    r"（[^（）]*）|(?:[今昨明前去][天日年晚]|[上下本这]个?(?:周[一二三四五六日]?|月|季度)|[上下]午|"
    r"周[一二三四五六日])的?",
    r"(?:华[东南北中]|[东西][南北]|[东南西北])大?区的?|[一二两三四五六七八九十]+[点月号]半?的?",
)
# A number's measure word, and the particle after a value, go with it.
ZH_REMAINS = re.compile(
    rf"[在与和从于]?(?:\s*{GAP}[\s、]*(?:[年月日号点元分张条份个位名笔]|[美欧]元|小时|以[上下]|之间|整|和|的)*)+"
)
ZH_FILLER = re.compile(
    r"[这那][一两几]?[张份个些批条笔家位篇句段]|一下|[一两几][张份个条家辆篇]|(?<=[查看找])询?下|[里吧呢啊吗]$"
)
# Capitalised words after the first are somebody's or somewhere's name.
PROPER_NAME = re.compile(r"(?<= )[A-Z][a-z]+(?:'s)?(?![\w-])")
# Where a request turns to its particulars, or to its reasons.
EN_TAIL = either(
    rf" (?:for|to|from|of|on|at|in|with|by|about|and|between) (?:the )?{GAP}.*",
    r" (?:so|because|but|as|that|which|if|when|and(?= \w+ (?:an?|the|my) )|for (?:me|us)|please)\b.*",
)
EN_DANGLING = re.compile(r"(?: (?:for|to|from|of|on|at|in|with|by|and|the|an?|my|our|this|these|as well|too))+$", re.I)
ARTICLE = re.compile(r"\b(?:the|an?|my|our|this|these|those|some|a couple of) ", re.IGNORECASE)
# 把 puts the object first. People ask as often the other way round.
OBJECT_FIRST = re.compile(rf"[把将](?P<object>.{{2,12}}?)(?P<verb>(?:{cues.ZH_VERBS}|录|分|转|存|传|改).*)")


def phrase_of(clause: str, parameters: Parameters) -> str:
    """A request as it could be made on any day: "Refund order A-1042 for Dana" becomes "Refund order"."""
    text = parameters.generalised(URL.sub(GAP, cues.POLITE.sub("", without_opener(clause)).strip()))
    text = OCCASION.sub(GAP, re.split("[:：]", text)[0])
    if not text.isascii() and re.search("[\u3400-\u9fff]", text):
        text = ZH_FILLER.sub("", ZH_REMAINS.sub("", text)).strip()
        text = re.sub(rf"^[把将](?=(?:{cues.ZH_VERBS})[到给成])", "", text)
        # A long request describes its object at length. The verb and the noun are what recur.
        if len(text) > PHRASE_CHARS - 6 and (long := re.fullmatch(rf"({cues.ZH_VERBS}).{{4,}}的(.{{2,8}})", text)):
            text = long[1] + long[2]
        return text[:PHRASE_CHARS].strip(" 的，,")
    words = EN_TAIL.sub("", PROPER_NAME.sub(GAP, text)).replace(GAP, " ").split()
    return EN_DANGLING.sub("", " ".join(words[:PHRASE_WORDS])).strip(" ,.?!-")


def trigger_phrases(evidence: Evidence, parameters: Parameters, name: str = "") -> list[str]:
    asked = [evidence.request.clause] if evidence.request else []
    for turn, message in evidence.turns:
        if message["role"] == "user" and evidence.request and turn == evidence.request.turn:
            opening = next((one for one in sentences(message["content"]) if asked[0] in one), "")
            asked += [clause for clause in clauses(opening) if is_request(clause) and not cues.RULE.search(clause)]
    asked += follow_ups(evidence).values()
    phrases: list[str] = []
    for phrase in (phrase_of(clause, parameters) for clause in asked):
        if terms(phrase) and not evidence.forbidden_in(phrase) and all(_differ(phrase, one) for one in phrases):
            phrases.append(phrase)
    if phrases and (turned := OBJECT_FIRST.fullmatch(phrases[0])) and len(turned["verb"]) == 2:
        phrases.insert(1, turned["verb"] + turned["object"].rpartition("的")[2])
    if name and (spoken := name.replace("-", " ").replace("_", " ")) not in phrases:
        phrases.insert(1, spoken)
    return phrases[:MAX_PHRASES]


def follow_ups(evidence: Evidence) -> dict[int, str]:
    """Later requests that led to a new kind of step, by the turn of that step."""
    found: dict[int, str] = {}
    tools: set[str] = set()
    previous = evidence.request.turn if evidence.request else -1
    for step in evidence.worked[:200]:
        since = [one for one in evidence.statements if previous < one.turn < step.turn and not one.stands]
        asked = [without_opener(clause) for one in since for clause in clauses(one.said)]
        asked = [one for one in asked if cues.POLITE.match(one) and is_request(one) and terms(one) & step.terms]
        kind = f"{step.action} {dict(step.fields).get('domain', '')}"
        if asked and tools and kind not in tools:
            found[step.turn] = max(asked, key=lambda one: len(terms(one) & terms(kind)))
        tools.add(kind)
        previous = step.turn
    return found


def name_from(phrases: list[str], language: str) -> str:
    if not phrases:
        return WORDING[language]["untitled"]
    name = ARTICLE.sub("", phrases[0]).removeprefix("做")
    turned = OBJECT_FIRST.fullmatch(name)
    name = turned["object"].rpartition("的")[2] + turned["verb"] if turned else name
    return name[:1].upper() + name[1:]


def trigger_notes(evidence: Evidence, phrases: list[str]) -> str:
    return f"{applicable_line(evidence, phrases)}\n{not_applicable_line(evidence)}"


def applicable_line(evidence: Evidence, phrases: list[str], scene: str = "") -> str:
    words = WORDING[evidence.language]
    phrases = phrases or [words["untitled"]]
    quoted = (", " if evidence.language == "en" else "").join(map(words["quote"].format, phrases))
    template = words["scene" if evidence.request and evidence.request.is_explicit else "situation"]
    what = phrases[0][:1].lower() + re.sub(r"\b(?:my|our)\b", "their", phrases[0][1:])
    return words["applicable"].format(phrases=quoted, scene=scene or template.format(what))


def not_applicable_line(evidence: Evidence) -> str:
    words = WORDING[evidence.language]
    return words["not_applicable"].format(words["comma"].join([*exclusions(evidence), words["exclusions"]]))


def exclusions(evidence: Evidence) -> list[str]:
    excluded = [one.text for one in evidence.statements if one.kind == "exclusion"]
    return [scene for scene in excluded if not evidence.forbidden_in(scene)][:MAX_PHRASES]


def proposed_tests(description: str) -> list[tuple[str, bool]]:
    """Messages, and whether each should recall the skill. They come from the notes, so they hold nothing private."""
    notes = split_notes(description)
    should = [(phrase, True) for phrase in notes.phrases[:MAX_PHRASES]]
    template = {scene for words in WORDING.values() for scene in re.findall(r"[\w ]+", words["exclusions"])}
    template = {scene.strip() for scene in template}
    should_not = [(scene, False) for scene in notes.exclusions if scene not in template][:MAX_PHRASES]
    if should and not should_not:
        about = notes.phrases[0]
        near_miss = (
            f"Explain the difference between “{about}” and the rest" if about.isascii() else f"{about}是什么意思"
        )
        should_not = [(near_miss, False)]
    return should + should_not


def _differ(first: str, second: str) -> bool:
    return likeness(terms(first), terms(second)) < 0.7
