"""Secrets that are known by what stands before them: `api_key=…`, `--password …`, "the token is …", 密码是…."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from skills.pack.secret_values import Candidate, is_random, judge_password, judge_token

CHINESE_LABELS = {
    **dict.fromkeys(["密码", "密碼", "口令", "授权码"], "PASSWORD"),
    **dict.fromkeys(["密钥", "秘钥", "密鑰", "金鑰", "私钥"], "SECRET_KEY"),
    **dict.fromkeys(["令牌", "權杖", "凭证", "凭据"], "TOKEN"),
}
# Searched for in lower-cased text, each alone, which is faster than one pattern for all.
ENGLISH_STEMS = ["pass", "pw", "secret", "token", "key", "auth", "bearer", "credential", "cookie", "sess", "sig"]
STEMS = [re.compile(stem) for stem in [*ENGLISH_STEMS, *CHINESE_LABELS]]
REST_OF_LABEL = re.compile(r"[A-Za-z0-9_]{0,40}+(?:-[A-Za-z]{1,20}+){0,4}+")
LABEL_REACH = 60
LABEL_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
LABEL_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

# These four read a label in the form DB_PASSWORD, however it was typed.
_SUFFIX = r"(?:_(?:VALUE|PROD|DEV|TEST|STAGING|BASE|NEW|OLD|CONFIRM|CONFIRMATION))?$"
PASSWORD_LABEL = re.compile(rf"(?:PASS_?(?:WORD|WD|PHRASE|CODE)|(?:^|_)(?:PASS|PWD|PW)|REQUIREPASS){_SUFFIX}")
TOKEN_LABEL = re.compile(
    r"(?:SECRET|TOKEN|CREDENTIALS?|AUTHORIZATION|BEARER|COOKIE|(?:^|_)AUTH|JSESSIONID|PHPSESSID"
    r"|(?:API|APP|ACCESS|SECRET|PRIVATE|AUTH|MASTER|ADMIN|ACCOUNT|CLIENT|LICENSE|SIGNING|ENCRYPTION|SUBSCRIPTION"
    rf"|SERVICE|ROLE|AES|^X_\w+)_?KEY){_SUFFIX}"
)
VAGUE_LABEL = re.compile(rf"(?:^|_)(?:KEY|SIG|SIGN|SIGNATURE){_SUFFIX}")
# Cursors, ids and public keys, which are called tokens and keys too.
HARMLESS_LABEL = re.compile(
    r"(?:^|_)(?:NEXT|PREV|PAGE|PAGINATION|CONTINUATION|CURSOR|SYNC|IDEMPOTENCY|REQUEST_KEY|PUBLIC|PUB|PUBLISHABLE|SITE"
    r"|PRIMARY|FOREIGN|SORT|PARTITION|CACHE|OBJECT|ROUTING|ISSUE|PROJECT|FILE|IMAGE|FOLDER|DOC|NODE|OBJ|WIKI|SPREADSHEET"
    r"|ROW|DEDUP|MAX|INPUT|OUTPUT|FROM|TO)_?(?:TOKEN|KEY)?(?:_|$)(?!.*(?:SECRET|API|ACCESS|AUTH|PASS))"
)

_OPEN = r"(?P<quote>\\{0,7}[\"']|[`“‘「『]|\*\*)?"
_SCHEME = r"(?:(?P<scheme>(?i:bearer|basic|token|bot|apikey))[ \t]+)?"
# After a label: `": "`, `=`, `=>`, `: str =`, `>` in XML, `|` in a table, or `", "` in a call.
ASSIGNED = re.compile(
    r"(?P<closed>\\{0,7}[\"'])?[\]*`]{0,2}[ \t]{0,40}+"
    r"(?P<sign>: ?(?:str|string) ?=|:=|=>|[:：＝|>]|=(?!=)|(?<=[\"']),(?= ?\\{0,7}[\"']))"
    rf"(?:\*\*(?= ))?[ \t\u3000]{{0,40}}+(?:(?<=[:：])\r?\n[ \t]{{0,8}}(?=\S+[ \t]*(?:\n|$)))?{_OPEN}{_SCHEME}"
)
# In a sentence: a few words of either language may stand between the label and its value.
SAID = re.compile(
    r"(?:[ \t]+(?:for|of|on|to|in|at)(?:[ \t]+[\w.@'-]{1,40}+){1,4}?(?=[ \t]+(?:is|was|to)\b|:))?"
    r"(?P<verb>(?:[ \t]+(?:is|was|are|be|should|will|would|has|been|now|still|just|set|reset|changed|to|as|remains)\b)"
    r"{1,4}+|'s|(?:[ ，,]?[\u4e00-\u9fff]){1,12}+)?"
    rf"[ \t]{{0,4}}+(?P<sign>[:：=])?[ \t]{{0,4}}+{_OPEN}{_SCHEME}"
)
SAYS_THE_VALUE = re.compile(r"(?:是|为|為|成|用|那个|这个|is|be|to|as)$")
# Between a Chinese label and a value, these words mean the value is something else: 密码错误，订单号是….
OTHER_SUBJECT = re.compile("号|账户|用户|地址|文件|路径|名|版本|算法|长度|时间|错误码|参考|见|存|放|字段|接口|变量")
CLOSERS = {"“": "”", "‘": "’", "「": "」", "『": "』"}
# Printable ASCII up to a quote or one of JSON's escapes.
BARE_PASSWORD = re.compile(r"(?:[!#-&(-\[\]-_a-~]|\\(?![nrtbfu\"'\\/])){1,200}+")
BARE_TOKEN = re.compile(r"(?:[\w.~+/=%$@!*:|{}<(\[-]){1,8000}+", re.ASCII)
# Where the next setting starts in a query, a connection string, a flow mapping or XML.
NEXT_SETTING = re.compile(r"[&;,][A-Za-z_][\w ]{0,30}[=:]|</")
COOKIE = re.compile(r"[ ;]{0,2}[\w.-]{1,60}+=(?P<value>[\w.~+/=%:|-]{0,4000}+)", re.ASCII)


class Label(NamedTuple):
    name: str
    kind: str


def labelled_secrets(text: str) -> Iterator[Candidate]:
    lowered = text.replace("İ", "i").lower()  # The one letter whose lower case is longer.
    for stem in STEMS:
        for hit in stem.finditer(lowered):
            if stem.pattern in CHINESE_LABELS:
                name, end = CHINESE_LABELS[stem.pattern], hit.end()
                yield from _after(text, end, Label(name, "password" if name == "PASSWORD" else "token"), hit[0])
                continue
            end = REST_OF_LABEL.match(text, hit.end()).end()  # type: ignore[union-attr]
            before = text[max(0, hit.start() - LABEL_REACH) : hit.start()]
            outside = before.rstrip(LABEL_CHARACTERS)
            typed = before[len(outside) + outside.endswith("\\") :] + text[hit.start() : end]
            if typed.lower() == "key" and outside.endswith(" "):  # "API key", "public key"
                typed = outside[len(outside[:-1].rstrip(LABEL_CHARACTERS)) :] + typed
            if (label := _label(typed)) and not outside.endswith(("${", "$")):
                yield from _after(text, end, label, typed)


@lru_cache(maxsize=4096)
def _label(typed: str) -> Label | None:
    name = "_".join(LABEL_WORDS.findall(typed)).upper()
    if PASSWORD_LABEL.search(name):
        return Label(name if "_" in name else "PASSWORD", "password")
    if HARMLESS_LABEL.search(name):
        return None
    if TOKEN_LABEL.search(name):
        return Label(
            "TOKEN" if name.endswith(("AUTHORIZATION", "BEARER", "AUTH")) else name.removeprefix("X_"), "token"
        )
    if VAGUE_LABEL.search(name):
        return Label("KEY" if " " in typed else name, "token" if typed.isupper() and "_" in typed else "vague")
    return None


def _after(text: str, position: int, label: Label, typed: str) -> Iterator[Candidate]:
    assigned = ASSIGNED.match(text, position)
    link = assigned or SAID.match(text, position)
    if not link or (link.end() == position and typed.isascii()):
        return
    if label.name.endswith("COOKIE") and COOKIE.match(text, link.end()):
        yield from _cookies(text, link.end())
        return
    verb = "" if assigned else link["verb"] or ""
    if OTHER_SUBJECT.search(verb):
        return
    start, (end, quoted) = link.end(), _value_end(text, link, label)
    value = text[start:end]
    if label.kind == "password":
        said = bool(SAYS_THE_VALUE.search(verb)) and (quoted or not verb.isascii())
        alone = link["sign"] in ("=", ":", "：") and text[end : end + 1] in ("", "\n", "\r", "&", ";", "，", "。")
        stated = said or alone or typed.startswith("--") or (quoted and link["sign"] not in (None, ",", "|"))
        certain = judge_password(value, stated=stated and typed.lower() != "pass")
    else:
        certain = judge_token(value)
        if certain is False and link["scheme"]:
            certain = is_random(value) and len(value) >= 12
        if label.kind == "vague":
            certain = False if certain and len(value) >= 20 else None
        elif certain is False and not (assigned or link["scheme"] or SAYS_THE_VALUE.search(verb) or is_random(value)):
            certain = None
    if certain is None or (link["sign"] in (",", "|", ">") and not certain):
        return
    # A number in JSON needs quotes once it is a placeholder.
    quote = assigned["closed"] or "" if assigned and not link["quote"] and link["sign"] == ":" else ""
    yield Candidate(start, end, label.name, certain, quote)


def _value_end(text: str, link: re.Match[str], label: Label) -> tuple[int, bool]:
    """Where the value ends, and whether quotes mark that."""
    start = link.end()
    if link["quote"]:
        if text[start : start + 1] in ",:]} ":  # That quote closed a JSON string.
            return start, False
        if quoted := _quoted(link["quote"]).match(text, start):
            return quoted.end(), True
    bare = (BARE_PASSWORD if label.kind == "password" else BARE_TOKEN).match(text, start)
    value = NEXT_SETTING.split(bare[0], 1)[0].removesuffix("<") if bare else ""
    return start + len(value if value.endswith("...") else value.rstrip(".,;:)]}|").removesuffix("**")), False


@lru_cache
def _quoted(opening: str) -> re.Pattern[str]:
    """Up to the closing quote. In JSON inside JSON, each of the value's own escapes is escaped again."""
    closing = re.escape(CLOSERS.get(opening, opening))
    backslash = r"\\" * (opening.count("\\") + 1)
    return re.compile(
        rf"(?:(?!{closing})[^\"\\\n]|{backslash}(?:{closing}|{backslash}|[^\"\\\n])){{1,8000}}+(?={closing})"
    )


def _cookies(text: str, position: int) -> Iterator[Candidate]:
    while cookie := COOKIE.match(text, position):
        position = cookie.end()
        if certain := judge_token(cookie["value"]):
            yield Candidate(*cookie.span("value"), "COOKIE", certain)
