"""A name, trigger notes and first trigger tests, from the words in which the user asked."""

import re

from conversations.distil import cues
from conversations.distil.evidence import Evidence
from conversations.distil.parameters import KEY_PART, Parameters
from conversations.distil.scope import is_request
from conversations.distil.speech import clauses, without_opener
from conversations.distil.values import URL, either, likeness, terms
from conversations.distil.wording import WORDING
from skills.pack.slugs import HAN
from skills.pack.trigger_notes import split_notes

MAX_PHRASES = 4
PHRASE_WORDS = 9
PHRASE_CHARS = 18
GAP = "\0"
SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡杜叶程苏魏吕丁沈姚陆秦"

# What ties a request to one occasion: a value, a remark, a time, and after the first word a capitalised name.
OCCASION = either(
    r"(?:[与和]|\b)(?:[A-Z][a-z]+[、和]){2,}[A-Z][a-z]+|[\w.-]*<[^<>]*>[\w.-]*",
    r"\$\{\w+\}|\([^()]*\)|[\"“][^\"”]*[\"”]|~?/\S+/\s*[下里]?",
    r"\b(?:(?:last|this|next) (?:week|month|quarter|year|night)|\w+day|tomorrow|tonight|again|q[1-4])\b",
    r"(?<=for )\d+ (?:people|[a-z]+s)\b",
    r"[$#]?\bv?(?!50[234]\b|404\b|[45]\d\ds\b)\d[\w:.,%/-]*(?: ?[ap]m\b)?",
    r"(?<= )(?<!into )(?-i:[A-Z][a-z]+)(?:'s)?(?![\w-])",
    r"（[^（）]*）|[今昨明前后去][天日年晚]|[上下本这]个?(?:周[一二三四五六日]?|月|季度)|[上下]午|周[一二三四五六日]",
    rf"(?<=客户|同事|员工|选人|学员)(?!周报|周会)[{SURNAMES}][^，。]{{1,2}}(?=[要想说约开订办，（]|$)",
    rf"(?<=[审看查下份])[和与跟][^，。的]{{2,8}}的|^帮[小老]?[{SURNAMES}][^，。]{{0,2}}?(?={cues.ZH_VERBS})",
    r"(?:华[东南北中]|[东西][南北]|[东南西北])大?区|[一二两三四五六七八九十]+[点月号]半?",
)
# The words that only held such a value in place go with it.
PREPOSITION = "(?:for|to|from|of|on|at|in|with|by|about|and|between)"
EN_REMAINS = re.compile(
    rf"\b{PREPOSITION} (?:the (?={GAP}+(?:$| {PREPOSITION} )))?{GAP}|(?<=the ){GAP} to |{GAP}", re.IGNORECASE
)
ZH_REMAINS = re.compile(
    rf"给\s*{GAP}\s*(?={cues.ZH_VERBS})|[在与和从于]?(?:\s*{GAP}[\s、]*(?:[年月日号点元分张条份个位名笔]|[美欧]元|小时|以[上下]|之间|整|和|的)*)+"
)
ZH_FILLER = re.compile(
    r"[这那有][一两几]?[张份个些批条笔次家位篇句段]|一下|[一两几][张份个条家辆篇]|(?<=^.)[个条](?![人件款目码])|(?<=[查看找])询?下|又|我们?[的去]*|[里吧呢啊吗了]$"
)
EN_TAIL = either(r" (?:so|and i|because|but|as|that|which|if|when|within|for (?:me|us)|please)\b.*")
EN_EDGES = either(
    r"^(?:(?:is|are|was|has|at) )+|(?: (?:for|to|from|of|on|at|in|into|with|by|and|the|an?|my|our|this|these|too))+$"
)
EN_AND = either(rf" and (?:then )?(?=(?:{cues.VERBS}) )")
ARTICLE = either(r"\b(?:the|an?|my|our|his|her|their|this|these|those|some|one of|a couple of) ")
FOR_WHOM = either(r"(?<=\w) (?:me|us)(?= (?:an?|the|some) )|(?<=the )following ", r"^[帮给替][他她]们?")
PRONOUN = either(r"^(\w+) (?:it|them)\b")
OF_SOMEONE = either(r"^(?:\w+ ){1,2}(?:his|her|their) ")
SUBJECT = either(r"^(.+?) (?:for|of|on|in|is|are|has|have|came|(?-i:[a-z]+(?:ed|s)))\b.*")
# 把 puts the object first. People ask as often the other way round.
OBJECT_FIRST = re.compile(rf"[把将](?P<object>.{{2,12}}?)(?P<verb>(?:{cues.ZH_VERBS}|录|分|转|存|传|改).*)")
VERB_LAST = re.compile(rf"(?P<object>.{{2,}}?)(?P<verb>{cues.ZH_VERBS}|.)一下")
# A long request describes its object at length. The verb and the noun are what recur.
DESCRIBED = re.compile(rf"({cues.ZH_VERBS}|去)一[个家份款间][^，。]*\d.*?的([^，。的\d]{{2,5}})(?:[，。]|$)")
# The same job, as the next person may put it.
SYNONYMS = [
    "review|go through|check|audit", "deploy|release|publish|roll out", "write|draft|prepare", "import|load",
    "export|download", "create|set up|make", "book|reserve|schedule", "delete|remove|clean up", "change|update|modify",
    "investigate|triage|debug", "summarise|summarize|sum up", "classify|tag|label", "find|look up|search",
    "审核|审批|检查|审", "发布|上线|部署|发到生产", "起草|撰写|写", "录入|登记", "导出|下载", "创建|开通|新建",
    "预订|预约|订", "删除|清理", "修改|更新", "排查|定位", "汇总|统计|整理", "分类|归类|打标签", "查询|查找|查",
]  # fmt: skip
# Undoing a job is asked for in nearly the same words as doing it.
OPPOSITES = [
    ("export", "import"), ("upload", "download"), ("create", "delete"), ("add", "remove"), ("book", "cancel"),
    ("enable", "disable"), ("onboard", "offboard"), ("back up", "restore"), ("grant", "revoke"), ("open", "close"),
    ("导出", "导入"), ("上传", "下载"), ("创建", "删除"), ("添加", "移除"), ("预订", "取消"), ("启用", "停用"),
    ("入职", "离职"), ("备份", "恢复"), ("开通", "注销"), ("上线", "下线"),
]  # fmt: skip


def phrase_of(clause: str, parameters: Parameters) -> str:
    """A request as it could be made on any day: "Refund order A-1042 for Dana" becomes "Refund order"."""
    text = cues.POLITE.sub("", without_opener(clause)).strip()
    text = re.split(": |：", URL.sub(GAP, text))[0]
    if topic := cues.HELP_WITH.match(text):
        act = ZH_FILLER.sub("", topic["act"])
        text = act + topic["thing"].removesuffix("的") if len(act) <= 2 else act
    elif not cues.IMPERATIVE.match(text) and (turned := VERB_LAST.fullmatch(text)):
        text = turned["verb"] + turned["object"]
    text = re.sub(r"\b(?:\w+day|(?:last|this|next) \w+)'s", "the", FOR_WHOM.sub("", text))
    # A title is what the thing is called every time: 把销售日报发到群里.
    is_titled = any(key == "title" and value in text for value, key in parameters.one_off.items()) and text[:1] == "把"
    text = OCCASION.sub(GAP, text if is_titled else parameters.generalised(text))
    if HAN.search(text):
        text = ZH_FILLER.sub("", ZH_REMAINS.sub("", text)).strip()
        return re.sub(rf"^[把将](?=(?:{cues.ZH_VERBS})[到给成])", "", text)[:PHRASE_CHARS].strip(" 的，,")
    words = EN_TAIL.sub("", EN_REMAINS.sub(" ", text)).split()
    if words and (stem := words[0].removesuffix("ing")) != words[0]:
        words[0] = next((one for one in (stem, f"{stem}e", stem[:-1]) if one in cues.VERBS.split("|")), words[0])
    return EN_EDGES.sub("", " ".join(words[:PHRASE_WORDS])).strip(" ,.?!-")


def trigger_phrases(evidence: Evidence, parameters: Parameters, name: str = "") -> list[str]:
    """What was asked for, the rest of that sentence where it is about the work, and the tools that name the job."""
    asked: list[str] = []
    if request := evidence.request:
        parts = [without_opener(clause) for clause in clauses(request.sentence)]
        before = [request.occasion] if request.occasion else []
        act = cues.POLITE.sub("", request.clause)
        if described := DESCRIBED.search(request.sentence):
            asked, parts, before = [described[1] + described[2]], [], []
        elif before and cues.SEE_TO_IT.match(act):
            asked = before
        elif before and (subject := SUBJECT.match(before[0])):
            asked = [PRONOUN.sub(lambda verb: f"{verb[1]} {subject[1][0].lower()}{subject[1][1:]}", act)]
        asked = EN_AND.split(asked[0] if asked else request.clause)
        asked += [one for one in parts if one != request.clause and is_request(one) and not cues.RULE.search(one)]
        work = set().union(*(step.terms for step in evidence.worked[:20]), terms(asked[0]))
        # Chinese leaves out an object that was just named: 优惠券没到账，补发一张.
        refers_back = OF_SOMEONE.search(request.clause) or (HAN.search(act) and request.occasion in request.sentence)
        asked += [one for one in before if not cues.PERSONAL.search(one) and (refers_back or terms(one) & work)]
    if evidence.language == "en":
        tools = [KEY_PART.findall(step.tool) for step in evidence.worked if not step.url and not step.is_lookup]
        spoken = [" ".join(words).lower() for words in tools]
        asked += [one for one in spoken if is_request(one) and (not asked or terms(one) & terms(asked[0]))]
    phrases: list[str] = []
    for phrase in (phrase_of(clause, parameters) for clause in dict.fromkeys(asked)):
        is_new = all(likeness(terms(phrase), terms(one)) < 0.7 for one in phrases)
        if len(terms(phrase)) > bool(phrases) and is_new and not evidence.forbidden_in(phrase):
            phrases.append(phrase)
    if name and (given := re.sub("[-_]", " ", name)) not in phrases:
        phrases.insert(1, given)
    return [*phrases, *_reworded(phrases)][:MAX_PHRASES] or [WORDING[evidence.language]["untitled"]]


def _reworded(phrases: list[str]) -> list[str]:
    """The first phrase with other verbs."""
    job = phrases[0] if phrases else ""
    if turned := OBJECT_FIRST.fullmatch(job):
        job = (
            turned["verb"].replace("成", "")
            if "成" in turned["verb"][1:-1]
            else turned["verb"] + turned["object"].rpartition("的")[2]
        )
    for group in SYNONYMS:
        if verb := re.match(rf"(?:{group})(?![a-z单到]| out)", job, re.IGNORECASE):
            others = [one for one in group.split("|") if verb[0].lower() not in one and one not in " ".join(phrases)]
            return [other + job[verb.end() :] for other in others[: 1 if len(job) > 30 else 2]]
    return []


def name_from(phrase: str) -> str:
    name = ARTICLE.sub("", phrase).removeprefix("做")
    turned = OBJECT_FIRST.fullmatch(name)
    if turned:
        thing, verb = turned["object"].rpartition("的")[2], turned["verb"]
        name = thing + verb if len(verb) > 1 else verb + thing
    return name[:1].upper() + name[1:]


def applicable_line(evidence: Evidence, phrases: list[str], scene: str = "") -> str:
    words = WORDING[evidence.language]
    quoted = (", " if evidence.language == "en" else "").join(map(words["quote"].format, phrases))
    return words["applicable"].format(phrases=quoted, scene=scene or words["scene"])


def not_applicable_line(evidence: Evidence, phrases: list[str]) -> str:
    words, job = WORDING[evidence.language], name_from(phrases[0]).lower()
    said = " ".join(phrases).lower()
    opposite = [
        re.sub(rf"(?<![a-z]){verb}(?![a-z])", other, job)
        for pair in OPPOSITES
        for verb, other in (pair, pair[::-1])
        if other not in said
    ]
    scenes = [*exclusions(evidence), *(one for one in opposite if one != job), words["exclusions"]]
    return words["not_applicable"].format(words["comma"].join(scenes))


def exclusions(evidence: Evidence) -> list[str]:
    excluded = [one.text for one in evidence.statements if one.kind == "exclusion"]
    return [scene for scene in excluded if not evidence.forbidden_in(scene)][:MAX_PHRASES]


def proposed_tests(description: str, language: str) -> list[tuple[str, bool]]:
    """Messages, and whether each should recall the skill. They come from the notes, so they hold nothing private."""
    notes, words = split_notes(description), WORDING[language]
    should = notes.phrases[:MAX_PHRASES]
    should_not = [scene for scene in notes.exclusions if scene not in words["exclusions"]][:MAX_PHRASES]
    should_not = should_not or [words["small_talk"]]
    return [(message, True) for message in should] + [(message, False) for message in should_not]
