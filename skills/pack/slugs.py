"""A name in any script becomes an id that the Agent Skills specification accepts."""

import hashlib
import re
import unicodedata
from collections.abc import Callable
from itertools import count

from anyascii import anyascii

from skills.pack.limits import MAX_NAME_CHARS

MAX_SLUG_CHARS = 64
VALID_SLUG = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
# Each Han character is a syllable of its own: 发票 reads better as fa-piao than as fapiao.
HAN = re.compile(r"[\u3400-\u9fff]")
# The signs that tell C, C++ and C# apart.
LANGUAGE_SIGN = re.compile(r"(?<=[a-z])(?:\+\+|#)(?![a-z0-9])")


def is_slug(text: str) -> bool:
    return len(text) <= MAX_SLUG_CHARS and bool(VALID_SLUG.fullmatch(text))


def name_key(name: str) -> str:
    """The same for names that differ only in case, spacing, width or characters that do not show."""
    shown = "".join(char for char in unicodedata.normalize("NFKC", name) if unicodedata.category(char) != "Cf")
    return " ".join(shown.casefold().split())


def numbered(name: str, number: int) -> str:
    suffix = f" ({number})"
    return name[: MAX_NAME_CHARS - len(suffix)] + suffix


def slugify(name: str) -> str:
    plain = anyascii(HAN.sub(r" \g<0> ", name)).lower().replace("'", "")
    plain = LANGUAGE_SIGN.sub(lambda sign: "pp" if sign[0] == "++" else "-sharp", plain)
    slug = "-".join(re.findall(r"[a-z0-9]+", plain))[:MAX_SLUG_CHARS].rstrip("-")
    return slug or "skill-" + hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]


def unique_slug(name: str, taken: Callable[[str], bool]) -> str:
    slug = base = slugify(name)
    numbers = count(2)
    while taken(slug):
        suffix = f"-{next(numbers)}"
        slug = base[: MAX_SLUG_CHARS - len(suffix)].rstrip("-") + suffix
    return slug
