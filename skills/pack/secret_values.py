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


# The start of a long value tells enough.
JUDGED_CHARS = 300
TEMPLATE = re.compile(
    r"""
      ^\$(?:[a-z_]+|[A-Z_][A-Z\d_]+|env:\w+|\d)(?:$|/)            # $var
    | \$\{(?:[A-Za-z_][\w.]{2}|\{|\w\}) | \$\([a-z]{2}       # ${VAR}, $(command)
    | \{\{(?:[ .\w]{2}|$) | \{[A-Za-z_][\w.\[\]]+\} | ^\{[\w.\[\]]*\}?$  # {{var}}, {var}
    | ^\[+[\w .-]*\]*$ | ^<[\w -]*>?$ | <[A-Za-z _-]{4,}(?:>|$)  # [var], <var>
    | ^%\(?[A-Za-z_]+(?:%|\)s)$                             # %VAR%, %(var)s
    | \*{3} | \.{3} | … | •                              # already hidden
    | ^ENC[(\[] | ^!vault$                                  # encrypted by SOPS, Jasypt or Ansible
    """,
    re.VERBOSE,
)
EXAMPLE_WORDS = re.compile(
    r"example|placeholder|redacted|change[_-]?(?:me|this|it)|dummy|replace[_-]?(?:me|with|this)|^your|[_-]your[_-]"
    r"|[_-]here$|(?:^|[_-])(?:fake|sample|mock|todo|xxx)(?:[_-]|$)|(?-i:xxxx|XXXX)",
    re.IGNORECASE,
)
COUNTING = re.compile(r"abcdef|123456|000000|abc123|xyz789|a1b2c3", re.IGNORECASE)
# The token that jwt.io opens with, the examples of RFC 6749, 6750 and 7617, and "username:password" in Base64.
DOCUMENTED = re.compile(
    r"SflKxwRJSMeKKF2QT4fw|2YotnFZFEjr1zCsicMWpAA|tGzv3JOkF0XG5Qx2TlKWIA|czZCaGRSa3F0Mz|mF_9\.B5f-4\.1JqM"
    r"|QWxhZGRpbjpvcGVuIHNlc2FtZQ|dXNlcm5hbWU6cGFzc3dvcmQ"
)
# It says where the secret is, not what it is.
REFERENCE = re.compile(
    r"""
      [A-Z]+\d?(?:_[A-Z]+\d{0,2})+$                                 # an environment variable
    | [a-z_]*(?:_(?:password|pass|pwd|secret|token|key)\d?|password_[a-z_]+)$  # a variable
    | [A-Za-z_]{2,}(?:\.[A-Za-z_]{2,}\d?)+$                         # an attribute
    | (?:[A-Z]?[a-z]{3,}(?:[A-Z][a-z]+)*|\w*_\w+|[A-Za-z_]\w*\.[\w.]{3,})  # a call or a look-up
      [(\[](?:[\w.,=:+(\[]|[)\]]+\.)*+[)\]]*$
    | [~.]{1,2}/[\w.] | /[a-z][a-z_.-]+(?:/[a-z.]{3}|$) | [A-Za-z]:\\       # a path
    | [\w./-]+\.(?:pem|key|json|txt|env|ya?ml|md|py|js|ts|sh|p12|crt|png|jpg|csv|pdf)$
    | [a-z][a-z+]*:// | arn: | [\w.+-]+@[a-z-]+\.[a-z.]{2,}$        # an address
    | 0x[0-9a-fA-F]{40}$                                            # a wallet's public address
    | \d{4}-\d\d-\d\d | v?\d+(?:\.\d+)+$ | --?[a-z-]+(?:=|$)        # a date, a version, an option
    """,
    re.VERBOSE,
)
# Words that stand for a password in documentation, or that describe one.
STAND_INS = re.compile(
    r"(?:my|the|new|old|db|user|some|test|demo|secure|strong|super|app|admin|root|[_ -])*+"
    r"(?:pass(?:word|wd|phrase)?|pwd|pw|secret|token|key|value|name)?[_ -]?\d?|postgres|mysql|guest"
    r"|true|false|null|none|nil|undefined|str|string|text|required|optional|yes|no|n/a|empty|hidden|masked|unset"
    r"|incorrect|invalid|wrong|expired|missing|\w+(?:error|exception)"
    r"|utf-?8|base64|sha-?\d+|md5|aes-?\d+|argon2\w*|pbkdf2|bcrypt|oauth2?|2fa|1password|\d+-?(?:char|digit|bit|day)\w*",
    re.IGNORECASE,
)
# Passwords that tutorials use, and that people use as well.
WEAK = re.compile(r"p[a@]ss|secret|admin|test|demo|qwerty|hunter2|123", re.IGNORECASE)
# A word in lower case, capitalised, or in capitals between separators, with vowels where a word has them.
WORD = re.compile(r"[A-Z]?[a-z]{3,}+|(?<![A-Za-z0-9])[A-Z]{3,12}+(?![A-Za-z0-9])")
UNSAYABLE = re.compile(r"[^aeiouy]{5}|^[^aeiouy]+$|q[^ul]|[jvxz][^aeiouyptc]", re.IGNORECASE)
# A name that happens to look like a key: sk-learn-style-estimators-v2, AWS4-HMAC-SHA256.
HYPHENED_WORDS = re.compile(r"(?:[A-Za-z]?(?:[a-z]{1,15}+|[A-Z]{1,15}+)\d{0,3}+(?:[_./-]|$)|\d{1,4}+(?:[_./-]|$)){3,}+")
# A voucher's number, or a coin's address in Base58. Both are called 凭证 or token too.
MAYBE_AN_ID = re.compile(r"[A-Z]{1,6}-?\d{8,}|[1-9A-HJ-NP-Za-km-z]{43,44}")
DOCUMENT_NUMBER = re.compile(r"[A-Z]{1,6}-?\d{4}[A-Z\d-]*")
# Four words or more, as password managers make them. The name of a secret says what it is for instead.
PASSPHRASE = re.compile(r"(?i)(?!.*(?:token|secret|key|pass|cred|auth|color))[a-z]{3,10}+(?:-[a-z]{3,10}+){3,}")
DIGIT = re.compile(r"[0-9]")
CASE_SWITCH = re.compile(r"[a-z][A-Z]")
DIGITS_INSIDE = re.compile(r"[A-Za-z]\d++(?=[A-Za-z])")


def is_placeholder(value: str) -> bool:
    if TEMPLATE.search(value[:JUDGED_CHARS]) or EXAMPLE_WORDS.search(value[:JUDGED_CHARS]) or DOCUMENTED.search(value):
        return True
    return value.endswith("...") or (12 <= len(value) <= JUDGED_CHARS and _is_counting(value))


def _is_counting(value: str) -> bool:
    """As in abcdef123456 and 0000-0000, which someone typed to show the shape."""
    if not COUNTING.search(value):
        return False
    steps = sum(0 <= ord(after) - ord(before) <= 1 for before, after in pairwise(value.lower()))
    return steps >= len(value) * 0.5 or "a1b2c3d4" in value.lower()


def is_random(value: str) -> bool:
    """Whether a machine made it: letters and digits take turns, or little of it reads as words."""
    value = value[:JUDGED_CHARS]
    if len(set(value)) < 6:
        return False
    if len(DIGITS_INSIDE.findall(value)) >= 2:
        return True
    in_words = sum(len(word) for word in WORD.findall(value) if not UNSAYABLE.search(word))
    letters = sum(map(str.isalpha, value))
    return in_words < 0.8 * letters or (not letters and len(value) >= 16)


def judge_token(value: str) -> bool | None:
    if len(value) < 8 or not value.isascii() or " " in value or is_placeholder(value):
        return None
    value = value[:JUDGED_CHARS]
    if (value.startswith("0x") or not value.isalnum()) and REFERENCE.match(value.lstrip("[(")):
        return None
    if PASSPHRASE.fullmatch(value):
        return False
    if not DIGIT.search(value):
        if len(value) < 16 or not is_random(value):
            return None
        # Letters alone may be a name in code, unless their case changes at every turn.
        return True if len(CASE_SWITCH.findall(value)) >= len(value) / 6 else False if value.isalpha() else None
    if is_random(value):
        reads_otherwise = HYPHENED_WORDS.fullmatch(value) or MAYBE_AN_ID.fullmatch(value)
        return len(value) >= 16 and not reads_otherwise and not re.search(r"[*<(\[{]", value)
    return None if STAND_INS.fullmatch(value) else False


def judge_password(value: str, *, stated: bool) -> bool | None:
    """`stated` means the text leaves no doubt that this is the value, so even a plain word counts."""
    if not 4 <= len(value) <= JUDGED_CHARS or STAND_INS.fullmatch(value) or is_placeholder(value):
        return None
    if REFERENCE.match(value) or len(set(value)) < 2 or not re.search(r"[A-Za-z0-9]", value):
        return None
    if PASSPHRASE.fullmatch(value):
        return False
    if not value.isascii():  # Mostly a description of the password: 你的密码, 至少8位.
        return False if stated and re.search(r"[A-Za-z0-9]{4}", value) and " " not in value else None
    if " " in value or len(value) < 6 or not re.search(r"[\d!@#$%^&*+=?~]", value):
        return False if stated or (len(value) >= 12 and value.isalpha() and is_random(value)) else None
    if len(value) < 8 or value.replace("-", "").isdigit() or (value.islower() and re.search("[/,=]", value)):
        return False
    return not WEAK.search(value) or (len(value) >= 16 and is_random(value))
