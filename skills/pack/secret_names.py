"""Which labels announce a secret, and what its placeholder is called."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

CHINESE_LABELS = {
    **dict.fromkeys(["密码", "密碼", "口令", "授权码"], "PASSWORD"),
    **dict.fromkeys(["密钥", "秘钥", "密鑰", "金鑰", "私钥", "加签"], "SECRET_KEY"),
    **dict.fromkeys(["令牌", "權杖", "凭证", "凭据", "鉴权"], "TOKEN"),
    **dict.fromkeys(["登录", "登陆", "账号", "帐号"], "LOGIN"),
}
WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

# These read a label in the form DB_PASSWORD, however it was typed.
_SUFFIX = r"(?:_(?:VALUE|PROD|DEV|TEST|STAGING|BASE|NEW|OLD|CONFIRM|CONFIRMATION))?$"
PASSWORD = re.compile(rf"(?:PASS_?(?:WORD|WD|PHRASE|CODE)|(?:^|_)(?:PASS|PWD|PW|MIMA)|REQUIREPASS){_SUFFIX}")
TOKEN = re.compile(
    r"(?:SECRET|TOKEN|CREDENTIALS?|AUTHORIZATION|BEARER|COOKIE|(?:ACCESS|AUTH)_CODE"
    r"|(?:^|_)(?:AUTH|SK|CREDS|JWT)|SESS(?:ION)?(?:ID|_TICKET)"
    r"|(?:API|APP|ACCESS|SECRET|PRIVATE|AUTH|MASTER|ADMIN|ACCOUNT|CLIENT|LICENSE|SIGNING|ENCRYPTION|SUBSCRIPTION"
    rf"|SERVICE|ROLE|AES|^X_\w+)_?KEY){_SUFFIX}"
)
VAGUE = re.compile(rf"(?:^|_)(?:KEY|SIG|SIGN|SIGNATURE){_SUFFIX}")
# Cursors, ids and public keys, which are called tokens and keys too.
HARMLESS = re.compile(
    r"(?:^|_)(?:NEXT|PREV|PAGE|PAGINATION|CONTINUATION|CURSOR|SYNC|IDEMPOTENCY|PUBLIC|PUB|PUBLISHABLE|SITE"
    r"|PRIMARY|FOREIGN|SORT|PARTITION|CACHE|OBJECT|ROUTING|ISSUE|FILE|IMAGE|FOLDER|DOC|NODE|OBJ|WIKI|SPREADSHEET"
    r"|ROW|DEDUP|MAX|INPUT|OUTPUT|FROM|TO)_?(?:TOKEN|KEY)$"
)


class Label(NamedTuple):
    name: str
    kind: Literal["password", "token", "vague", "login"]
    """After a vague label, such as `key`, even a random value is doubtful. A login has a password near it."""


@lru_cache(maxsize=4096)
def read_label(typed: str) -> Label | None:
    name = CHINESE_LABELS.get(typed) or "_".join(WORDS.findall(typed)).upper()
    if PASSWORD.search(name):
        return Label(name if "_" in name else "PASSWORD", "password")
    if name in ("LOGIN", "LOG_IN", "SIGN_IN"):
        return Label("PASSWORD", "login")
    if HARMLESS.search(name):
        return None
    if TOKEN.search(name):
        name = "TOKEN" if name.endswith(("AUTHORIZATION", "BEARER", "AUTH")) else name.removeprefix("X_")
        return Label("SECRET_KEY" if name == "SK" else name, "token")
    if VAGUE.search(name):
        return Label("KEY" if " " in typed else name, "token" if typed.isupper() and "_" in typed else "vague")
    return None
