"""Secrets that are known by their own shape: providers' keys, signed tokens, private keys, webhooks, URL passwords."""

import re
from collections.abc import Iterator

from skills.pack.secret_values import HYPHENED_WORDS, Candidate, is_placeholder, is_random, judge_password


def _key(prefix: str, rest: str) -> re.Pattern[str]:
    """The prefix comes first and the word boundary after it, because `re` scans for a leading literal far faster."""
    starts_word = rf"(?:(?<![A-Za-z0-9]{prefix})|(?<=\\[nrt]{prefix})|(?<=%[0-9A-F]{{2}}{prefix}))"
    return re.compile(rf"{prefix}{starts_word}{rest}", re.ASCII)


# The whole match is the secret, or the group `value` where the rest is worth keeping.
SHAPES = [
    ("API_KEY", _key("sk-", r"[\w-]{20,}+")),
    ("STRIPE_KEY", _key("sk_", r"(?:live|test)_\w{16,}+")),
    ("STRIPE_KEY", _key("rk_", r"(?:live|test)_\w{16,}+")),
    ("WEBHOOK_SECRET", _key("whsec_", r"[\w+/=]{24,}+")),
    ("GITHUB_TOKEN", _key("gh", r"[pousr]_[A-Za-z0-9]{30,}+")),
    ("GITHUB_TOKEN", _key("github_pat_", r"\w{40,}+")),
    ("GITLAB_TOKEN", _key("gl", r"(?:pat|rt|dt|ptt)-[\w-]{20,}+(?:\.\w++){0,2}")),
    ("AWS_ACCESS_KEY_ID", _key("AKIA", r"[A-Z0-9]{16}(?![A-Za-z0-9])")),
    ("AWS_ACCESS_KEY_ID", _key("ASIA", r"[A-Z0-9]{16}(?![A-Za-z0-9])")),
    ("ALIYUN_ACCESS_KEY_ID", _key("LTAI", r"[A-Za-z0-9]{12,26}(?![A-Za-z0-9])")),
    ("TENCENT_SECRET_ID", _key("AKID", r"[A-Za-z0-9]{28,}+")),
    ("VOLCENGINE_ACCESS_KEY", _key("AKLT", r"[\w-]{30,}+")),
    ("GOOGLE_API_KEY", _key("AIza", r"[\w-]{35}(?![\w-])")),
    ("GOOGLE_TOKEN", _key(r"ya29\.", r"[\w.-]{30,}[\w-]")),
    ("GOOGLE_CLIENT_SECRET", _key("GOCSPX-", r"[\w-]{24,}+")),
    ("SLACK_TOKEN", _key("xox", r"[abeprs]-[\w-]{20,}+")),
    ("SLACK_TOKEN", _key("xapp-", r"\d-[\w-]{20,}+")),
    ("HF_TOKEN", _key("hf_", r"[A-Za-z0-9]{30,}+")),
    ("NPM_TOKEN", _key("npm_", r"[A-Za-z0-9]{36,}+")),
    ("PYPI_TOKEN", _key("pypi-", r"AgE[\w-]{50,}+")),
    ("GROQ_API_KEY", _key("gsk_", r"[A-Za-z0-9]{40,}+")),
    ("XAI_API_KEY", _key("xai-", r"[A-Za-z0-9]{40,}+")),
    ("PERPLEXITY_API_KEY", _key("pplx-", r"[A-Za-z0-9]{40,}+")),
    ("TAVILY_API_KEY", _key("tvly-", r"[\w-]{30,}+")),
    ("REPLICATE_TOKEN", _key("r8_", r"[A-Za-z0-9]{35,}+")),
    ("DATABRICKS_TOKEN", _key("dapi", r"[a-f0-9]{32}")),
    ("DINGTALK_SECRET", _key("SEC", r"[a-f0-9]{64}")),
    ("FEISHU_TOKEN", _key("t-g", r"\d{3}[\w.]{30,}+")),
    ("NVIDIA_API_KEY", _key("nvapi-", r"[\w-]{40,}+")),
    ("NOTION_TOKEN", _key("ntn_", r"[A-Za-z0-9]{36,}+")),
    ("LINEAR_API_KEY", _key("lin_api_", r"[A-Za-z0-9]{32,}+")),
    ("ATLASSIAN_TOKEN", _key("ATATT", r"[\w=-]{60,}+")),
    ("SHOPIFY_TOKEN", _key("shp", r"(?:at|ss|ca|pa)_[a-f0-9]{32}")),
    ("DIGITALOCEAN_TOKEN", _key("dop_v1_", r"[a-f0-9]{64}")),
    ("DOCKER_TOKEN", _key("dckr_pat_", r"[\w-]{24,}+")),
    ("VAULT_TOKEN", _key(r"hvs\.", r"[\w-]{24,}+")),
    ("SENDGRID_API_KEY", _key(r"SG\.", r"[\w-]{20,24}\.[\w-]{40,}+")),
    ("CADAU_TOKEN", _key("cadau_", r"[\w-]{32,}+")),
    ("TELEGRAM_BOT_TOKEN", re.compile(r":(?<=\d{8}:)(?P<value>AA[\w-]{32,34})(?![\w-])", re.ASCII)),
    ("TOKEN", _key("eyJ", r"(?<![_-]eyJ)[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{16,}+")),
    ("FEISHU_WEBHOOK_TOKEN", re.compile(r"/open-apis/bot/(?:v2/)?hook/(?P<value>[\w-]{20,}+)", re.ASCII)),
    ("SLACK_WEBHOOK_TOKEN", re.compile(r"hooks\.slack\.com/\w{1,12}/(?P<value>[\w/]{30,}+)", re.ASCII)),
    ("DISCORD_WEBHOOK_TOKEN", re.compile(r"/api/webhooks/\d{15,22}/(?P<value>[\w-]{50,}+)", re.ASCII)),
    ("API_KEY", re.compile(r"=(?:(?<=[?&]ak=)|(?<=[?&]appid=))(?P<value>[A-Za-z0-9]{32}+)(?!\w)", re.ASCII)),
    ("WECOM_WEBHOOK_KEY", re.compile(r"/cgi-bin/webhook/send\?key=(?P<value>[\w-]{20,}+)", re.ASCII)),
]
# Every shape lies within one such word, and prose has few, so they tell which shapes are worth a pass over the text.
LONG_WORD = re.compile(r"[\w./+=?&:%\\-]{16,}+", re.ASCII)
# Its lines may be parted by real line breaks, or by the \n of a JSON string. A cut-off key has no END line.
PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?P<lines>(?:(?:\s|\\++[nr])*+(?:[A-Za-z0-9+/=]{16,}+|[A-Za-z-]{4,12}: [\w,. -]{1,80}+))++)"
    r"(?:(?:[\sA-Za-z0-9+/=]|\\++[nr]){0,80}+-----END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)?"
)
_VALUE = r"\\{0,3}[\"']?(?P<value>[^\s\"'\\`，。]{1,200}+)"
_OPTIONS = r"[^\n|;\"]{0,200}?(?<= )"
_DIGITS = r"(?: code| is|[ 码是为:：=\"'\\]){1,6}(?P<value>\d{4,8})\b"
_UNCOMMON = r"(?!(?:the|not|and|for|your?|from|with|when)\b)[a-z]{3,12}"
# Passwords that have a place and no label.
PASSWORD_PLACES = [
    re.compile(place)
    for place in (
        r"://[^\s:/@\"'\\]{0,100}+:(?P<value>[^\s/\"\\`，。]{1,200})@(?=[\w\[$<{])",  # It may itself hold an @.
        r"://\w{1,100}+:(?![\d$<{])(?P<value>[^\s\"\\`，。]{1,60})@(?=\w)",  # Or a slash, if it is no port.
        rf"curl {_OPTIONS}-b \\{{0,3}}[\"']?[\w.-]{{1,60}}+=(?P<value>[\w.%+/=-]{{8,200}}+)",
        r"://(?=[A-Za-z]{0,20}\d)(?P<value>[A-Za-z0-9]{24,200}+)@",
        rf" -(?:u|-user)[ =]?\\{{0,3}}[\"']?[\w.@+-]{{1,100}}+:(?![\d\"]+\W){_VALUE}",
        r" -u (?P<value>[\w-]{20,200}+): ",
        rf"mysql\w{{0,8}} {_OPTIONS}-p{_VALUE}",
        rf" -U \w{{1,60}}+%{_VALUE}",
        rf"net use {_OPTIONS}/user:\S{{1,100}}+ (?!/){_VALUE}",
        rf"password is generated for [^\s:]{{1,80}}+: {_VALUE}",
        rf"sshpass -p ?{_VALUE}",
        rf"redis-cli {_OPTIONS}-a {_VALUE}",
        rf"mongo\w{{0,8}} {_OPTIONS}-p {_VALUE}",
        rf" login {_OPTIONS}-p {_VALUE}",
        rf"ldap\w{{3,8}} {_OPTIONS}-w {_VALUE}",
        rf" -(?:store|key)pass {_VALUE}",
        rf"echo {_VALUE}\\{{0,3}}[\"']? ?\| ?(?:sudo -S|[^\n|]{{0,100}}--password-stdin)",
        rf"zip {_OPTIONS}-P {_VALUE}",
        r"sqlplus \w{1,100}/(?P<value>[^\s\"'\\@]{1,200}+)",
        rf"auth=(?:\w{{0,20}}Auth)?\(\\{{0,3}}[\"'][\w.@-]{{1,100}}\\{{0,3}}[\"'], ?(?=[\\\"']){_VALUE}",
        # One-time codes and PINs. Each pattern starts with a literal, which lets `re` skip ahead.
        *(rf"{label}(?<![A-Za-z]{label}){_DIGITS}" for label in ("otp", "OTP", "PIN", "验证码")),
        rf"passphrase(?: is|:) (?P<value>{_UNCOMMON}(?: {_UNCOMMON}){{3,7}})(?![ \w])",
        # A login as people jot it down: admin / Maple#4821.
        r" / (?<=\w / )(?=[!-~]{0,30}\d)(?=[!-~]{0,30}[a-z])(?P<value>\w{1,30}+[!@#$&][\w!@#$&-]{2,30}+)(?![\w/]|\.\w)",
        rf"IDENTIFIED (?:WITH \w{{1,40}} )?BY (?='){_VALUE}",
        rf"identified (?:with \w{{1,40}} )?by (?='){_VALUE}",
    )
]
GO_ADDRESS = re.compile(r":(?<=\w:)(?P<value>[^\s:\"\\]{1,200})@tcp\(")
CARD = re.compile(r"[3-6](?<![\w.-].)(?<!\d .)\d{3}([ -])\d{4}\1\d{4}\1\d{4}(?![ -]?\d)")
# In a Kubernetes Secret every value under `data` is one, whatever its key.
SECRET_KIND = re.compile(r'kind\\*"?: ?\\*"?Secret\b')
SECRET_DATA = re.compile(r'data(?<!metadata)\\*"?: ?\{?(?:(?:\s|\\+n|[\\",])++[\w.-]++\\*"?: ?\\*"?[\w+/]{8,}+=*)++')
ENCODED = re.compile(r': ?\\*"?([\w+/]{8,}+=*)')


def shaped_secrets(text: str) -> Iterator[Candidate]:
    long_words = " ".join(set(LONG_WORD.findall(text)))
    for name, shape in SHAPES:
        for match in shape.finditer(text) if shape.search(long_words) else ():
            start, end = match.span(match.lastgroup or 0)
            key = text[start:end]
            if len(set(key)) >= 8 and not HYPHENED_WORDS.fullmatch(key) and not is_placeholder(key):
                yield Candidate(start, end, name, certain=True)
    for match in PRIVATE_KEY.finditer(text):
        if len(match["lines"]) >= 60 and is_random(match["lines"]):
            yield Candidate(*match.span(), "PRIVATE_KEY", certain=True)
    for match in CARD.finditer(text):
        digits = [int(digit) for digit in match[0] if digit.isdigit()]
        if (sum(digits[1::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[::2])) % 10 == 0:  # Luhn's check
            yield Candidate(*match.span(), "CARD_NUMBER", certain=False)
    for data in SECRET_DATA.finditer(text) if SECRET_KIND.search(text) else ():
        for match in ENCODED.finditer(text, *data.span()):
            yield Candidate(*match.span(1), "SECRET", certain=False)
    places = [*PASSWORD_PLACES, GO_ADDRESS] if "@tcp(" in text else PASSWORD_PLACES
    for place in places:
        for match in place.finditer(text):
            if (certain := judge_password(match["value"], stated=True)) is not None:
                yield Candidate(*match.span("value"), "PASSWORD", certain)
