"""How telling a term is in general language. A workspace of five skills is too small to know that by itself.

The frequencies are wordfreq's. Its data files are read directly: importing it costs 0.3 s and 30 MB.
"""

import gzip
import math
from collections import defaultdict
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgpack
from Stemmer import Stemmer

# On the Zipf scale (log10 of uses in a billion words): above one a term tells nothing, and below the other all it can.
COMMON, RARE = 6.8, 4.1
# wordfreq lists words in bands of 0.01 Zipf. Those below 3.4 change no weight.
BANDS = 560
# A Chinese word is seen as its characters and their pairs, which together should weigh about what an English word does.
CHARACTER, KNOWN_PAIR, CHANCE_PAIR = 0.5, 0.8, 0.6
WORD_PAIR = 0.4

# People say these to any assistant about anything, and trigger notes say them about any skill.
SMALL_TALK = """please help want need tell give like would could should let i'm i'd i've can't don't hi hello hey thanks
thank user use skill trigger ask provide know look something anything some any really just also specific
帮 请 帮我 给我 请问 一下 告诉 诉我 我想 我要 想要 用户 能不 可以 一个 什么 怎么 如何 现在 需要 知道 谢谢 你好 麻烦
吗 呢 吧 啊 这个 那个 适用 场景"""
# These say what to do but not to what, so a match on them alone is none: 检查错误 is not 检查清单.
PLAIN_VERBS = """check create make get generate run show find add update write review list query handle manage
检查 查询 查看 生成 处理 管理 获取 创建 执行 进行 使用 更新 添加 整理 分析"""


def is_han(term: str) -> bool:
    return "\u3400" <= term[0] <= "\u9fff"


def stems(words: list[str]) -> list[str]:
    # A stemmer must not be shared between threads, and one without a cache costs nothing to make.
    return Stemmer("english", 0).stemWords(words)


@lru_cache(maxsize=8192)
def weight(term: str) -> float:
    """From 0, for "the", to 0.9, for a rare English word."""
    kind, zipf = 1.0, _zipf(term)
    if " " in term:
        kind = WORD_PAIR
    elif is_han(term):
        kind = CHARACTER if len(term) == 1 else KNOWN_PAIR if is_chinese_word(term) else CHANCE_PAIR
    return kind * max(COMMON - max(zipf, RARE), 0) / 3


def is_chinese_word(pair: str) -> bool:
    """Whether two characters belong together in some word."""
    return pair in _chinese()[0]


@cache
def glue_words() -> frozenset[str]:
    """English words so common that two words either side of one still count as neighbours."""
    return frozenset(stem for stem, frequency in _english().items() if frequency > 0.002)


@cache
def plain_verbs() -> frozenset[str]:
    return frozenset(stems(PLAIN_VERBS.split()))


@cache
def small_talk() -> frozenset[str]:
    return frozenset(stems(SMALL_TALK.split()))


@cache
def simplified() -> dict[int, str]:
    """Traditional to simplified characters, for `str.translate`."""
    return _load("_chinese_mapping")


def _zipf(term: str) -> float:
    if term in small_talk():
        return 7.5
    if " " in term:
        return sum(map(_zipf, term.split(" "))) - 6.5
    if is_han(term):
        inside, starts, ends = _chinese()
        frequency = inside.get(term, 0)
        if len(term) == 2:
            # Two characters also meet where one word ends and the next begins, more often than chance would have it.
            frequency += 3 * ends.get(term[0], 0) * starts.get(term[1], 0)
    else:
        frequency = _english().get(term, 0)
    return math.log10(max(frequency, 1e-6)) + 9


@cache
def _english() -> dict[str, float]:
    found: dict[str, float] = defaultdict(float)
    for frequency, words in _bands("small_en"):
        for stem in stems(words):
            found[stem] += frequency
    return found


@cache
def _chinese() -> tuple[dict[str, float], ...]:
    """How often each character or pair is inside a word, and how often each character starts and ends one."""
    tables: tuple[dict[str, float], ...] = defaultdict(float), defaultdict(float), defaultdict(float)
    inside, starts, ends = tables
    for frequency, words in _bands("small_zh"):
        for word in filter(is_han, words):
            for term in (*word, *map(str.__add__, word, word[1:])):
                inside[term] += frequency
            starts[word[0]] += frequency
            ends[word[-1]] += frequency
    return tables


def _bands(name: str) -> list[tuple[float, list[str]]]:
    return [(10 ** (-band / 100), words) for band, words in enumerate(_load(name)[1 : BANDS + 1])]


def _load(name: str) -> Any:
    package: Any = find_spec("wordfreq")
    with gzip.open(Path(package.origin).with_name("data") / f"{name}.msgpack.gz") as file:
        return msgpack.load(file, strict_map_key=False)
