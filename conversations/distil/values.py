"""Values (addresses, field names, numbers) and words, as the rest of distil compares them."""

import re
from typing import TypeVar

Item = TypeVar("Item")

URL = re.compile(r"\b[a-z][a-z0-9+]{1,20}://(?:<[^<>\s]{1,40}>|[!#-&*-;=?-\[\]-_a-~])++")
# A run of the characters that identifiers, paths, flags and numbers are made of.
TOKEN = re.compile(rf"{URL.pattern}|[A-Za-z0-9_$@/.%~{{}}+-]++", re.ASCII)
NUMBER = re.compile(r"(?<![A-Za-z0-9_.])(?:\d\d?:[0-5]\d|\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?!\.?\d)")
NUMERAL = re.compile(
    r"(?:(?<![\d.])\d{1,4}(?:\.\d\d?)? ?[千万](?![克米瓦卡])|"
    r"(?:[一二两三四五六七八九]|(?=十))(?:[十百千万]零?[一二两三四五六七八九]?){0,5}+(?![克米瓦卡]))"
)
# What sets a name apart from a word of prose: an underscore, a path, a flag, a dot, an inner capital, or a digit.
TECHNICAL = re.compile(r"_|://|^~?/\w|/.*/|^--\w|\w\w\.[A-Za-z]{2}|@\w|[a-z][A-Z]|[A-Za-z][.-]?\d|^\$\{")
WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])|[\u3400-\u9fff]+")
ENDING = re.compile(r"(?<=\w{3})(?:ations?|ings?|ed|es|e|s|ly)$")
STOP_WORDS = frozenset(
    """about after all also always an and any anything are as at be been before but by can com could did do does each
    every example for from get got had has have her here him his how http https if in into is it its just let like me
    more must my need never no not now of ok okay on once one only or our ours out please should so some than thank
    thanks that the their them then there these they this those to up us use was we were what when which who will with
    would yes you your""".split()  # noqa: SIM905
)
STOP_CHARACTERS = re.compile("[的了吧吗呢啊呀我你您他她它们这那是就都也还把给和与在]|一下|一个|以后|可以")


def either(*alternatives: str) -> re.Pattern[str]:
    """One pattern from an English half and a Chinese half. A word is still a word when Chinese touches it."""
    return re.compile("|".join(f"(?:{one})" for one in alternatives), re.IGNORECASE | re.ASCII)


def tokens(text: str) -> list[str]:
    return [token for found in TOKEN.findall(text) if (token := found.rstrip(".,;:!?-"))]


def names(text: str) -> list[str]:
    """The addresses, paths, flags and identifiers in a text."""
    return [token for token in tokens(text) if TECHNICAL.search(token)]


def numbers(text: str) -> list[str]:
    """Numbers that stand by themselves, not those inside a name."""
    return NUMBER.findall(TOKEN.sub(lambda token: " " if TECHNICAL.search(token[0]) else token[0], text))


def in_digits(text: str, least: int = 0) -> str:
    """With 八百, 两千五 and 3万 as 800, 2500 and 30000."""

    def read(numeral: re.Match[str]) -> str:
        total, unit = 0.0, 10
        for count, name in re.findall(r"(零?(?:[\d.]+ ?|[^十百千万零])?)([十百千万]?)", numeral[0])[:-1]:
            digit = count.lstrip("零").replace("两", "二") or ("" if name == "万" else "一")
            value = float(digit) if digit[:1].isdigit() else "零一二三四五六七八九".index(digit)
            # A last digit counts in the unit below the one before it, unless 零 stands between.
            unit = 10 ** ("十百千万".index(name) + 1) if name else 1 if "零" in count else unit // 10
            total = (total + value) * unit if name == "万" else total + value * unit
        return f"{total:.0f}" if total >= least else numeral[0]

    return NUMERAL.sub(read, text)


def is_number(value: str) -> bool:
    return bool(NUMBER.fullmatch(value))


def whole(value: str) -> re.Pattern[str]:
    """Matches the value unless it is part of a longer one: 250 is not in 2500, nor /users in /users/7."""
    if is_number(value):
        return re.compile(rf"(?<![A-Za-z0-9_.]){re.escape(value)}(?![.,]?\d)")
    before = r"(?<![A-Za-z0-9_])(?<![A-Za-z0-9]-)" if value[0].isascii() and value[0].isalnum() else ""
    after = r"(?![A-Za-z0-9_]|-[A-Za-z0-9])" if value[-1].isascii() and value[-1].isalnum() else ""
    return re.compile(before + re.escape(value) + after + (r"(?!/[\w<{])" if value.startswith("/") else ""))


def mentions(text: str, value: str) -> bool:
    return bool(value) and value in text and bool(whole(value).search(text))


def swap(text: str, old: str, new: str) -> str:
    return whole(old).sub(lambda _match: new, text) if old in text else text


def terms(text: str) -> set[str]:
    """What a text is about: English stems, also from inside identifiers, and pairs of Chinese characters."""
    found = set()
    for word in WORD.findall(text):
        if not word.isascii():
            found |= {run[i : i + 2] for run in STOP_CHARACTERS.split(word) for i in range(len(run) - 1)}
        elif word.lower() not in STOP_WORDS:
            found.add(ENDING.sub("", word.lower()))
    return found


def ends(items: list[Item], count: int) -> list[Item]:
    """At most `count`: how it began, and how it ended."""
    return items if len(items) <= count else items[: count // 2] + items[count // 2 - count :]


def overlap(first: set[str], second: set[str]) -> float:
    """The share of the smaller set that the larger one holds."""
    return len(first & second) / max(min(len(first), len(second)), 1)


def likeness(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first | second), 1)
