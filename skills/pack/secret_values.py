"""Whether a value is a real secret, judged by the value alone. True is certain, False doubtful, None no secret."""

import re
from itertools import pairwise
from typing import NamedTuple


class Candidate(NamedTuple):
    start: int
    end: int
    name: str
    certain: bool
    quote: str = ""


# Something to be filled in: $VAR, ${VAR}, $(command), {{var}}, <var>, [var], %VAR%, %s, and stars or dots.
TEMPLATE = re.compile(
    r"^\$[A-Za-z_][A-Za-z_:]*\d?$|^\$[A-Z_]{3}|\$[{(]|\{\{|^[<\[{(]|<[\w -]+>|\{\w*\}|^%[\w(]+[%)]|^%s|\*{3}|\.{3}|…|•"
)
EXAMPLE_WORDS = re.compile(
    r"example|placeholder|redacted|change[_-]?(?:me|this|it)|dummy|xxxx|^xxx|[_-]xxx|replace[_-]?(?:me|with|this)"
    r"|(?:^|[_-])your|[_-]here$|(?:^|[_-])(?:fake|sample|mock|todo)(?:[_-]|$)",
    re.IGNORECASE,
)
COUNTING = re.compile(r"abcdef|123456|000000|abc123|xyz789|a1b2c3", re.IGNORECASE)
# The signature of the token that jwt.io opens with, and the user and password of RFC 7617.
DOCUMENTED = ("SflKxwRJSMeKKF2QT4fwpMeJf36POk6yJV_adQssw5c", "QWxhZGRpbjpvcGVuIHNlc2FtZQ", "dXNlcm5hbWU6cGFzc3dvcmQ")
# A variable, a call, a path or an address: it says where the secret is, not what it is.
REFERENCE = re.compile(
    r"[A-Z]+\d?(?:_[A-Z]+\d{0,2})+$|[A-Za-z_]+(?:\.[A-Za-z_]+\d?)+$|[A-Za-z_][\w.]*[(\[](?:$|[\w\"')$])(?!.*\d)"
    r"|[~.]{0,2}/[a-z.][a-z_.-]*(?:/|$)|[A-Za-z]:\\|[a-z][a-z+]*://|arn:|[\w.+-]+@[a-z-]+\.[a-z.]{2,}$"
    r"|[\w./-]+\.(?:pem|key|json|txt|env|ya?ml|md|py|js|ts|sh|p12|crt|png|jpg|csv|pdf)$|\d{4}-\d\d-\d\d|v?\d+(?:\.\d+)+$"
)
# Words that stand for a password in documentation, or that describe one.
STAND_INS = re.compile(
    r"(?:my|the|a|new|old|db|user|some|test|demo|secure|strong|super|app|admin|root|[_ -])*+"
    r"(?:pass(?:word|wd|phrase)?|pwd|pw|secret|token|key|value|name)?[_ -]?\d?"
    r"|true|false|null|none|nil|undefined|str|string|text|required|optional|yes|no|n/a|empty|hidden|masked|unset"
    r"|utf-?8|base64|sha-?\d+|md5|aes-?\d+|argon2\w*|pbkdf2|bcrypt|oauth2?|2fa|1password|\d+-?(?:char|digit|bit|day)\w*",
    re.IGNORECASE,
)
# Passwords that tutorials use, and that people use as well.
WEAK = re.compile(r"p[a@]ss|secret|admin|test|demo|qwerty|hunter2|123", re.IGNORECASE)
WORD_OR_NUMBER = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
PRONOUNCEABLE = re.compile(r"(?:[^aeiouy\d]{0,4}+[aeiouy]{1,3}+)++[^aeiouy\d]{0,4}", re.IGNORECASE)


def is_placeholder(value: str) -> bool:
    if TEMPLATE.search(value) or EXAMPLE_WORDS.search(value) or any(known in value for known in DOCUMENTED):
        return True
    return len(value) >= 12 and _is_counting(value)


def _is_counting(value: str) -> bool:
    """As in abcdef123456 and 0000-0000, which someone typed to show the shape."""
    if not COUNTING.search(value):
        return False
    steps = sum(0 <= ord(after) - ord(before) <= 1 for before, after in pairwise(value.lower()))
    return steps >= len(value) * 0.4 or "a1b2c3d4" in value.lower()


def is_random(value: str) -> bool:
    """Whether a machine made it: little of it reads as words."""
    pieces = WORD_OR_NUMBER.findall(value[:200])
    words = sum(len(piece) for piece in pieces if len(piece) >= 3 and PRONOUNCEABLE.fullmatch(piece))
    return len(set(value)) >= 6 and words < 0.7 * sum(map(len, pieces)) and len(pieces) >= 3


def judge_token(value: str) -> bool | None:
    if len(value) < 8 or not value.isascii() or " " in value or is_placeholder(value) or REFERENCE.match(value):
        return None
    has_digit = any(map(str.isdigit, value))
    if is_random(value) and (has_digit or len(value) >= 20):
        return len(value) >= 16
    return False if has_digit and not STAND_INS.fullmatch(value) else None


def judge_password(value: str, *, stated: bool) -> bool | None:
    """`stated` means the text leaves no doubt that this is the value, so even a plain word counts."""
    if len(value) < 4 or STAND_INS.fullmatch(value) or is_placeholder(value) or REFERENCE.match(value):
        return None
    if not value.isascii() or len(set(value)) < 2 or not any(map(str.isalnum, value)):
        return None
    if " " in value or not re.search(r"[\d!@#$%^&*+=?~]", value):
        return False if stated or (len(value) >= 8 and is_random(value)) else None
    if len(value) < 6:
        return False if stated else None
    return len(value) >= 8 and not value.isdigit() and (len(value) >= 20 or not WEAK.search(value))
