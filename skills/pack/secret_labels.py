"""Secrets that are known by what stands beside them: `api_key=…`, `--password …`, "the token is …", 密码是…."""

import re
from collections.abc import Iterator
from functools import lru_cache

from skills.pack.secret_names import CHINESE_LABELS, Label, read_label
from skills.pack.secret_nearby import nearby_secrets
from skills.pack.secret_tables import Tables
from skills.pack.secret_values import DOCUMENT_NUMBER, Candidate, is_random, judge_password, judge_token

# What a label must hold. Each is searched for alone in lower-cased text, which is faster than one pattern for all.
ENGLISH_STEMS = r"""
    pass(?!e[dsn]|ing)  pw  mima  secret(?!s)  token(?!s|iz)  key(?!s|word|board)  auth(?!or(?!iz)|en)  bearer  cookie
    cred(?:ential|s)  jwt  access_?code  sess(?:ion)?(?:id|_?ticket)
    sig(?:n|nature)?(?![a-z])  sk(?<![a-z]sk)(?![a-z-])  log[\x20-]?in  sign[\x20-]in
""".split()  # noqa: SIM905
STEMS = [re.compile(stem) for stem in [*ENGLISH_STEMS, *CHINESE_LABELS]]
REST_OF_LABEL = re.compile(r"[A-Za-z0-9_]{0,40}+(?:-[A-Za-z]{1,20}+){0,4}+")
LABEL_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
LABEL_REACH = 60
LONG_VALUE = 100

# A line break or a quote may be escaped, when the text is inside JSON.
_BREAK = r"(?:\r?\n|(?:\\{1,4}r)?\\{1,4}n)"
_QUOTE = r"\\{0,7}[\"']"
_NEXT_LINE = rf"(?:(?<=[:：]){_BREAK}{{1,2}}(?:```\w{{0,10}}{_BREAK})?[ \t]{{0,8}}(?P<below>))?"
_OPENING = rf"(?P<quote>{_QUOTE}|[`“‘「『]|\*\*)?(?:(?P<scheme>(?i:bearer|basic|token|bot|apikey))[ \t]{{1,4}})?"
# After a label: `": "`, `=`, `=>`, `: str =`, `>` in XML, `|` in a table, `", "` in a call,
# `" value=` in an XML setting, or the `||` and `:-` before a default.
ASSIGNED = re.compile(
    rf"(?P<closed>{_QUOTE})?[\]*`]{{0,2}}[ \t]{{0,40}}+"
    rf"(?P<sign>: ?(?:str|string) ?=|:=|=>|value=|\|\||:-|[:：＝|>→]"
    rf"|=(?!=)|(?<=[\"']),(?= ?{_QUOTE}))"
    rf"(?:\*\*(?= ))?[ \t\u3000]{{0,40}}+{_NEXT_LINE}{_OPENING}"
)
# In a sentence, a remark in brackets and a few words of either language may stand between a label and its value.
SAID = re.compile(
    r"(?: ?[(（][^()（）\n\"\\]{1,30}[)）])?"
    r"(?: (?:for|of|on|to|in|at)(?: [\w.@'-]{1,40}+){1,4}?(?= (?:is|was|to)\b|:))?"
    r"(?P<verb>(?:,? (?:is|was|are|be|should|will|would|has|been|now|still|just|set|reset|changed|to|as"
    r"|it's|it|which)\b){1,4}+|'s|(?:[ ，,]?[\u4e00-\u9fff]){1,14}+)?"
    rf"[ \t]{{0,4}}+(?P<sign>[:：=]|-(?= ))?[ \t]{{0,4}}+{_NEXT_LINE}{_OPENING}"
)
SAYS_THE_VALUE = re.compile(r"(?:是|为|為|成|那个|这个|is|be|to|as)$")
# Between a Chinese label and a value, these words mean the value is something else: 密码错误，订单号是….
OTHER_SUBJECT = re.compile("号|账户|用户|地址|文件|路径|名|版本|算法|长度|时间|错误码|参考|见|存|放|字段|接口|变量")
# "username/password: bob/…" and 账号密码是 bob / …: the user comes first in the value too.
USER_AND = re.compile(r"(?:user(?:name)?|login|账号|帐号|账户|用户名) ?(?:[/&和与、]|and)? ?$", re.IGNORECASE)
USER = re.compile(r"[\w.@+-]{1,60}+(?: ?[/:] ?| and |[，、]| 和 )(?=[!-~])", re.ASCII)
# The label has a value, which was no secret, so there is none to look for further off.
HAS_ITS_VALUE = re.compile(r"""\\*["']?(?::| ?=) ?\\*["']?[\w$<{\[]|[(.]\w""", re.ASCII)
FOR_ACCESS = re.compile(r"(?:登录|访问|认证|授权|调用|接口|身份|API) ?的?$")
GIVEN_AS_EXAMPLE = re.compile(r"(?:[Ee]xample:|e\.g\.|示例|例如)[^\n]*$")

CLOSERS = {"“": "”", "‘": "’", "「": "」", "『": "』"}
# Printable ASCII up to a quote or one of JSON's escapes.
BARE_PASSWORD = re.compile(r"(?:[!#-&(-\[\]-_a-~]|\\(?![nrtbfu\"'\\/])){1,200}+")
BARE_TOKEN = re.compile(r"(?:[\w.~+/=%$@!#^*:|{}<(\[-]|\\/)++", re.ASCII)
# Where the next setting starts in a query, a connection string, a flow mapping or XML.
NEXT_SETTING = re.compile(r"[&;,](?:[A-Za-z][a-z_ ]{2}[\w ]{0,30}|[A-Z_]{3,30}|id|[a-z])[=:]|</[A-Za-z]{3}")
LINE_END = re.compile(r"[ \t]{0,8}(?:[\r\n\\\"&;，。]|\Z)")
COOKIE = re.compile(r"[ ;]{0,2}[\w.-]{1,60}+=(?P<value>[\w.~+/=%:|-]*+)", re.ASCII)


def labelled_secrets(text: str) -> Iterator[Candidate]:
    lowered = text.replace("İ", "i").lower()  # The one letter whose lower case is longer.
    reader = _Reader(text)
    for stem in STEMS:
        reader.read_to = reader.tables.read_to = 0
        for hit in stem.finditer(lowered):
            if hit.start() >= reader.read_to:
                yield from reader.around(*hit.span())


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        # The end of the last long value. A label inside it is part of it, and is not read again.
        self.read_to = 0
        self.tables = Tables(text)
        # A log repeats its few tokens on every line.
        self.judge_token = lru_cache(1024)(judge_token)
        self.judge_password = lru_cache(1024)(judge_password)

    def around(self, start: int, end: int) -> Iterator[Candidate]:
        text = self.text
        before, typed = text[max(0, start - LABEL_REACH) : start], text[start:end]
        if typed.isascii():
            end = REST_OF_LABEL.match(text, end).end()  # type: ignore[union-attr]
            outside = before.rstrip(LABEL_CHARACTERS)
            before, typed = outside, before[len(outside) + outside.endswith("\\") :] + text[start:end]
            if typed.lower() == "key" and before.endswith(" "):  # "API key", "public key"
                typed = before[len(before[:-1].rstrip(LABEL_CHARACTERS)) :] + typed
        if not (label := read_label(typed)) or (before.endswith(("${", "$")) and not text.startswith(":-", end)):
            return
        yield from self.tables.below(end)
        found = [] if label.kind == "login" else list(self._after(end, label, typed, before))
        yield from found
        if not found and typed.lower() != "pass" and not HAS_ITS_VALUE.match(text, end):
            yield from nearby_secrets(text, start, end, label)

    def _after(self, position: int, label: Label, typed: str, before: str) -> Iterator[Candidate]:
        text = self.text
        assigned = ASSIGNED.match(text, position)
        link = assigned or SAID.match(text, position)
        if not link or (link.end() == position and typed.isascii()):
            return
        verb = "" if assigned else link["verb"] or ""
        start = link.end()
        if OTHER_SUBJECT.search(verb) or _closes_a_string(text, link):
            return
        if label.name.endswith("COOKIE") and COOKIE.match(text, start):
            yield from self._cookies(start)
            return
        if _takes_a_user(label, before) and (user := USER.match(text, start)):
            start, label = user.end(), Label("PASSWORD", "password")
        end, quoted = _value_end(text, start, link["quote"], label)
        if end - start < 4 or _is_a_voucher(before, typed, text[start:end]):
            return
        if end - start > LONG_VALUE:
            self.read_to = end
        ends_line = bool(LINE_END.match(text, end))
        if link["below"] is not None and not (ends_line or quoted):
            return
        says = bool(verb and SAYS_THE_VALUE.search(verb))
        if label.kind == "password":
            alone = ends_line and link["sign"] in ("=", ":", "：") and link["below"] is None
            in_quotes = quoted and (says or link["sign"] not in (None, ",", "|") or typed.startswith("--"))
            certain = self._password(text[start:end], typed, stated=alone or in_quotes or (says and not verb.isascii()))
        else:
            certain = self._token(
                text[start:end],
                label,
                stated=bool(assigned or says),
                scheme=bool(link["scheme"]),
                in_query=before.endswith(("?", "&")),
            )
        if certain is None or (link["sign"] in (",", "|", ">") and not certain):
            return
        if certain and label.kind == "password" and GIVEN_AS_EXAMPLE.search(before):
            certain = False
        # A number in JSON needs quotes once it is a placeholder.
        quote = assigned["closed"] or "" if assigned and not link["quote"] and link["sign"] == ":" else ""
        yield Candidate(start, end, label.name, certain, quote)

    def _password(self, value: str, typed: str, *, stated: bool) -> bool | None:
        if typed.lower() != "pass":
            return self.judge_password(value, stated=stated)
        # Mostly the verb: "pass --jobs=2", "tests pass: 12/12".
        looks_typed = value[0].isalpha() and any(map(str.isdigit, value)) and not re.search("[=/_]", value)
        return self.judge_password(value, stated=False) if looks_typed else None

    def _token(self, value: str, label: Label, *, stated: bool, scheme: bool, in_query: bool) -> bool | None:
        certain = self.judge_token(value)
        if label.kind == "vague":
            signs = (in_query or label.name.startswith("SIG")) and certain is not None and is_random(value)
            return False if signs or (certain and len(value) >= 20) else None
        if certain is False and scheme:
            return is_random(value) and len(value) >= 12
        return None if certain is False and not (stated or is_random(value)) else certain

    def _cookies(self, position: int) -> Iterator[Candidate]:
        while cookie := COOKIE.match(self.text, position):
            self.read_to = position = cookie.end()
            certain = self.judge_token(cookie["value"])
            if certain or (certain is False and is_random(cookie["value"])):
                yield Candidate(*cookie.span("value"), "COOKIE", certain)


def _takes_a_user(label: Label, before: str) -> bool:
    if label.kind == "password":
        return bool(USER_AND.search(before[-16:]))
    return label.name in ("CREDENTIALS", "CREDS")


def _is_a_voucher(before: str, typed: str, value: str) -> bool:
    """凭证 is a credential, but in bookkeeping a voucher."""
    return typed == "凭证" and bool(DOCUMENT_NUMBER.fullmatch(value)) and not FOR_ACCESS.search(before)


def _closes_a_string(text: str, link: re.Match[str]) -> bool:
    """As the quote after the label does in `["password=", "x"]`. After a quoted label, a like quote opens one."""
    if not link["quote"] or link["quote"] == link.groupdict().get("closed"):
        return False
    return text[link.end() : link.end() + 1] in ",:]} \n"


def _value_end(text: str, start: int, quote: str | None, label: Label) -> tuple[int, bool]:
    """Where the value ends, and whether quotes mark that."""
    if quote and (quoted := _quoted(quote).match(text, start)):
        return quoted.end(), True
    bare = (BARE_PASSWORD if label.kind == "password" else BARE_TOKEN).match(text, start)
    value = NEXT_SETTING.split(bare[0], maxsplit=1)[0] if bare else ""
    end = start + len(value)
    if not text[end : end + 1].isascii():  # Chinese has its own punctuation, so these signs belong to the value.
        return start + len(value.rstrip(",(")), False
    if re.fullmatch(r"[a-z]+\?", value):  # The end of a question.
        return end - 1, False
    if value.endswith("..."):
        return end, False
    return start + len(value.rstrip(".,;:)]}|").removesuffix("**")), False


@lru_cache
def _quoted(opening: str) -> re.Pattern[str]:
    """Up to the closing quote. In JSON inside JSON, each of the value's own escapes is escaped again."""
    closing = re.escape(CLOSERS.get(opening, opening))
    backslash = r"\\" * (opening.count("\\") + 1)
    character = rf"(?!{closing})[^\"\\\n]|{backslash}(?:{closing}|{backslash}|[^\"\\\n])"
    # Quotes that differ from their opening, such as “ ”, might be looked for to the end of a line again and again.
    return re.compile(rf"(?:{character}){{1,{200 if opening in CLOSERS else 8000}}}+(?={closing})")
