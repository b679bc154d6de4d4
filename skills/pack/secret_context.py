"""Secrets that only a conversation gives away: the answer to a request for one, or a value mentioned in passing.

All of them are doubtful, so these rules are for what is said and returned, never for a skill's own text.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from skills.pack.secret_names import CHINESE_LABELS, Label, read_label
from skills.pack.secret_nearby import OTHER_LABEL
from skills.pack.secret_values import DIGIT, DOCUMENT_NUMBER, REFERENCE, Candidate, is_random, judge_password
from skills.pack.secrets import Secret, find_secrets

# Longer than this, a text is a paste or a listing, not an answer.
ANSWER_CHARS = 300
SHORT_CHARS = 80
# How many messages back an open question is looked for.
QUESTION_TURNS = 8
LABEL = re.compile(
    rf"(?:{'|'.join(CHINESE_LABELS)})(?![号號])"
    r"|(?P<code>验证码|动态码|\b(?:PIN|OTP|2FA|MFA)\b|(?:verification|SMS|digit|time) code)"
    r"|(?<![A-Za-z])[A-Za-z][A-Za-z_-]{0,60}+(?: key\b)?+(?!\.[a-z]{1,3}\b)",
    re.ASCII,
)
ALIASES = {"authenticate": "credential"}
MAY_LABEL = re.compile("|".join(["pass|pw|secret|token|key|cred|auth|cookie|jwt|pin|otp|fa|code|码", *CHINESE_LABELS]))
SENTENCE = re.compile(r"(?:[^\n。！？.!?]|[.!?](?!\s|$))++[？?]?")
ASKS = re.compile(
    r"[?？]|\b(?:need|require|provide|send|give|paste|share|enter|tell|supply|missing|wrong|incorrect)"
    r"|提供|发我|给我|告诉|需要|输入|缺少|错误|不对|贴|发一下|给一下",
    re.IGNORECASE,
)
# The question speaks of a secret, but wants a time, a person or some other thing.
ASKS_OTHERWISE = re.compile(
    r"\b(?:when|whose|who|why|how|where|(?:which|what)(?! (?:is|was)\b)(?!(?: \w++)? (?:pass|token|key|secret|cred)))\b"
    r"[^.?\n]{0,100}+\?|什么时候|谁|多久|哪(?!个? ?(?:密|令|口令|token|key))",
    re.IGNORECASE,
)
REFERS_BACK = re.compile(r"\b(?:it|one|them)\b|发我|给我|[发给]一下|新的")
DECLINES = re.compile(r"no\b|不|没", re.IGNORECASE)
STALLS = re.compile(
    r"\b(?:sec(?:ond)?|moment|min(?:ute)?|wait|hold on|hang on|brb|let me|checking|I'll (?:ask|check|look|get))\b"
    r"|稍等|稍后|等[一下等我]|马上|我去?[找问查看翻]",
    re.IGNORECASE,
)
# What agents put above a tool's own answer.
STATUS = re.compile(r"(?:HTTP[ /]|Exit code|Chunk ID|Wall time)(?:.++\n){1,12}?(?:\r?\n|Output:\n)")
LAST_SEGMENT = re.compile(r"://[^\s\"'?#]*/([\w.-]++)/?(?![^\s\"'?#\\])")
ADDRESS = re.compile(r"^[/$]|/.*/|\.[a-z]{2,8}(?:/|$)")
RUN = re.compile(r"[A-Za-z0-9]{8,}")
# A commit, a cloud resource, a UUID or a document's number.
AN_ID = re.compile(r"(?:[a-z]{1,8}-)?(?:[0-9a-f]{7,17}|[0-9a-f]{40})|[0-9a-f-]{36}|" + DOCUMENT_NUMBER.pattern)
VARIABLE = re.compile(r"\$\{?[A-Z]")
GROUP = re.compile(r'": ?[\[{][^\[\]{}]{8,2000}+[\]}]')
COMMAND = re.compile(r'\{"(?:command|cmd)": ?"((?:[^"\\]|\\.){1,300}+)"')
PGPASS = re.compile(r":[56]43\d:[\w*-]{1,63}+:[\w.-]{1,63}+:(?P<value>[^\s\"'\\]{4,200}+)")
EXPORTED = re.compile(r"export (?P<name>[A-Z][A-Z\d_]{1,60}+)=\\*+[\"']?(?P<value>[A-Za-z0-9]{20,200}+)(?![\w./-])")
WORD = re.compile(r"(?<![!#-&*+\--9?-Z^_a-z~])[!#-&*+\--9?-Z^_a-z~]{4,}+={0,2}")
MIXED = re.compile(r"\d++$|(?=.*[A-Za-z]).*[\d!@#$%^&*]")
NUMBERED = re.compile(r"[A-Z]{1,6}[-_]?\d[\d-]*|[a-z]++(?:[-_][a-z]++)++[-_]?\d*|[a-z]++[-_]\d++")
# A value with no more than a lead-in before it, and its clause's end after it.
ALONE = re.compile(
    r"(?:\b(?:is|it's|use|try|yes,|sure,|ok,)(?: still| now| just)?+(?!\w)|^|[是为用:：])[ `\"'“]{0,3}+"
    r"(?P<value>[A-Za-z0-9]{4,64}+)[`\"'”]?(?=$|[,.;，。；]| ?[一-鿿])",
    re.IGNORECASE | re.ASCII,
)
STATED = re.compile(r"(?i:pass(?:word|code)|pwd)(?: (?:for|of|on)(?: [\w-]{1,30}+){1,3}?)? (?=is )")
# What people say about a password, or in reply, that is not one.
ORDINARY = re.compile(
    r"\w+(?:ed|ing|ble|ive|ent|less|where)|done|okay|sure|continue|retry|again|skip|cancel|stop|wait|thanks|ready"
    r"|sorry|later|nope|yeah|yep|same|fine|good|right|correct|valid|blank|weak|long|short|safe|there|here|this|that"
    r"|unknown|gone|reset|stale|private|mandatory|necessary|temporary|default|vault|below|above|complex|simple",
    re.IGNORECASE,
)
# A form's field or a list of settings, where one entry says what the next one holds.
NAMED_VALUE = re.compile(
    r"""(?:name|key|selector|element|label|field|id|type)\\*+["']?: ?\\*+["']?(?P<name>[^\n,{}]{2,60}+)"""
    r"""(?:[,\n][^\n,{}]{0,40}+)??[,\n][\s\\"']{0,20}+(?:value|text)\\*+["']?: ?\\*+["']?"""
    r"""(?:(?:bearer|basic) )?(?P<value>[^\s"'\\,}]{4,200}+)""",
    re.IGNORECASE,
)


class Said(NamedTuple):
    text: str
    role: str = ""
    """Empty where the wording gives nothing away, as in a file or a call's arguments."""
    prompt: str = ""
    """What it answers: for a user the `open_question`, and for a tool the call's arguments."""


def secrets_said(said: Said) -> list[Secret]:
    hints = list(_placed(said.text))
    if said.role:
        hints += (_returned if said.role == "tool" else _told)(said.text, said.prompt)
    return find_secrets(said.text, hints)


def open_question(earlier: Iterable[tuple[str, str]]) -> str:
    """The assistant's words that a user's next message answers, from the roles and texts before it, newest first.

    "One moment" answers nothing, so what was asked before it still stands.
    """
    question, heard = "", False
    for role, text in earlier:
        if role == "user":
            if len(text) > SHORT_CHARS or not STALLS.search(text):
                break
            heard = False
        elif role == "assistant" and text and not heard:
            question, heard = f"{text[-ANSWER_CHARS:]}\n{question}", True
    return question.strip()[-ANSWER_CHARS:]


def _told(text: str, question: str) -> Iterator[Candidate]:
    if len(text) <= ANSWER_CHARS and (label := _label_in(question)) and not ASKS_OTHERWISE.search(question):
        asked = label.kind != "vague" and _asks_for_it(question) and not DECLINES.match(text)
        if not (found := list(_opaque_words(text, 0, len(text), label, asked=asked))) and asked:
            words = (word for word in ALONE.finditer(text) if label.kind == "password" or len(word["value"]) >= 12)
            found = [one for word in words for one in _plain_word(word, label)]
        yield from found
    # A short message is one thought: 密码改了。现在是….
    spans = [(0, len(text))] if len(text) <= SHORT_CHARS else (one.span() for one in SENTENCE.finditer(text))
    for start, end in spans:
        yield from _in_passing(text, start, end)
    for stated in STATED.finditer(text):
        if word := ALONE.match(text, stated.end(), stated.end() + 80):
            yield from _plain_word(word, Label("PASSWORD", "password"))


def _returned(text: str, arguments: str) -> Iterator[Candidate]:
    """A tool's short answer that speaks of a secret, or is one word after a call whose last part names one."""
    start = status.end() if (status := STATUS.match(text)) else 0
    if len(text) - start > ANSWER_CHARS or (answer := text[start:]).startswith(("{", "[")):
        return
    if len(answer.split()) > 1:
        yield from _in_passing(text, start, len(text))
    elif (label := _label_fetched(arguments)) and label.kind != "vague":
        for found in _opaque_words(answer, 0, len(answer), label, asked=True):
            yield found._replace(start=start + found.start, end=start + found.end)


def _label_fetched(arguments: str) -> Label | None:
    """In a request only the path's end says what is fetched: a secret named elsewhere is what it signs in with."""
    call = arguments.rpartition("|")[2]
    if "://" not in call:
        return _label_in(call[-ANSWER_CHARS:])
    label = read_label(segment[1]) if (segment := LAST_SEGMENT.search(call[: 4 * ANSWER_CHARS])) else None
    return label and (label if label.kind in ("password", "vague") else Label("TOKEN", "token"))


def _placed(text: str) -> Iterator[Candidate]:
    """Values that the structure around them names: a sibling field, the key above a list or object, or a command."""
    for pair in NAMED_VALUE.finditer(text) if re.search(r"(?:alue|text)\\*+[\"']?:", text) else ():
        label = _label_in(pair["name"])
        if (
            label
            and label.kind != "vague"
            and judge_password(pair["value"], stated=label.kind == "password") is not None
        ):
            yield Candidate(*pair.span("value"), label.name, certain=False)
    for group in GROUP.finditer(text):
        key = text[max(0, group.start() - 40) : group.start()].rpartition('"')[2]
        if (label := read_label(key) or read_label(key.removesuffix("s"))) and label.kind in ("password", "token"):
            yield from _opaque_words(text, *group.span(), label, asked=False)
    for line in PGPASS.finditer(text):
        yield Candidate(*line.span("value"), "PASSWORD", certain=False)
    for setting in EXPORTED.finditer(text):
        if is_random(setting["value"]) and not AN_ID.fullmatch(setting["value"]) and not setting["name"].endswith("ID"):
            yield Candidate(*setting.span("value"), setting["name"], certain=False)
    if (command := COMMAND.match(text)) and "://" not in command[0]:
        yield from _in_passing(text, *command.span(1))


def _asks_for_it(question: str) -> bool:
    asking = (one for one in SENTENCE.findall(question) if ASKS.search(one))
    return any(_label_in(one) or REFERS_BACK.search(one) for one in asking)


def _in_passing(text: str, start: int, end: int) -> Iterator[Candidate]:
    """A random word beside a word for a secret, unless the secret is there already."""
    if end - start <= ANSWER_CHARS and (label := _label_in(said := text[start:end])):
        found = list(_opaque_words(text, start, end, label, asked=False))
        if found and not VARIABLE.search(said) and not find_secrets(said):
            yield from found


def _label_in(text: str) -> Label | None:
    """The plainest word for a secret in the text."""
    if not MAY_LABEL.search(text.lower()):
        return None
    labels = [
        Label("ONE_TIME_CODE", "password") if word["code"] else read_label(ALIASES.get(word[0].lower(), word[0]))
        for word in LABEL.finditer(text)
        if word[0].lower() not in ("pass", "sign", "auth")
    ]
    ranks = ("password", "token", "vague")
    return next((label for kind in ranks for label in labels if label and label.kind == kind), None)


def _opaque_words(text: str, start: int, end: int, label: Label, *, asked: bool) -> Iterator[Candidate]:
    """Words that are neither language, nor an address, nor given as something else. Once asked for, less will do."""
    for word in WORD.finditer(text, start, end):
        value, at = word[0].rstrip(".?!"), word.start()
        if REFERENCE.match(value) or ADDRESS.search(value) or OTHER_LABEL.search(text[max(0, at - 16) : at]):
            continue
        if judge_password(value, stated=True) is None or text.startswith('":', word.end()):
            continue
        random = any(is_random(run) and (asked or DIGIT.search(run)) for run in RUN.findall(value))
        typed = len(value) >= 6 and MIXED.match(value) and (value == text.strip() or not NUMBERED.fullmatch(value))
        given = (
            label.kind == "password" and not value.isdigit() and text.endswith(("是", "是 ", " is ", ": ", "："), 0, at)
        )
        if (random or typed) if asked else ((random or (typed and given)) and not AN_ID.fullmatch(value)):
            yield Candidate(at, at + len(word[0].rstrip(".?")), label.name, certain=False)


def _plain_word(word: re.Match[str], label: Label) -> Iterator[Candidate]:
    if not ORDINARY.fullmatch(word["value"]) and judge_password(word["value"], stated=True) is not None:
        yield Candidate(*word.span("value"), label.name, certain=False)
