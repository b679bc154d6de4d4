"""Secret values for one round: put in where a request leaves, and taken out of whatever comes back."""

import base64
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from urllib.parse import quote

from cadau.errors import Forbidden
from cadau.i18n import gettext as _
from conversations.agent.addresses import Origin, matches
from skills.pack.secrets import PLACEHOLDER

# A shorter value, or piece of one, would be found in ordinary text.
MIN_VALUE_LENGTH = 6


@dataclass(frozen=True)
class Key:
    name: str
    value: str = field(repr=False)
    hosts: tuple[str, ...] = ()
    granted: bool = False


class Keyring:
    """Every key is masked; only the granted ones are filled in."""

    def __init__(self, keys: Iterable[Key] = ()) -> None:
        self.keys: dict[str, Key] = {}
        self._patterns: list[tuple[Key, re.Pattern[str]]] = []
        for key in keys:
            self.add(key)

    def add(self, key: Key) -> None:
        self.keys[key.name] = key
        if len(key.value) >= MIN_VALUE_LENGTH:
            self._patterns += [(key, re.compile(pattern)) for pattern in _patterns(key.value)]
            self._patterns.sort(key=lambda pair: -len(pair[0].value))

    def check(self, name: str, origin: Origin) -> None:
        key = self.keys.get(name)
        if key is None or not key.value:
            raise Forbidden(
                _("The secret %(name)s is not set. An admin can store it under Settings, Secrets.") % {"name": name}
            )
        if not key.granted:
            raise Forbidden(
                _("The secret %(name)s is not granted to this agent, or to a recalled skill that declares it.")
                % {"name": name}
            )
        if not matches(origin, key.hosts):
            raise Forbidden(
                _("The secret %(name)s may be sent only to %(hosts)s, not to %(host)s.")
                % {"name": name, "hosts": ", ".join(key.hosts), "host": origin}
            )

    def fill(self, text: str, origin: Origin, escape: Callable[[str], str] = str) -> str:
        def value(found: re.Match[str]) -> str:
            self.check(found[1], origin)
            return escape(self.keys[found[1]].value)

        return PLACEHOLDER.sub(value, text)

    def mask(self, text: str) -> str:
        for key, pattern in self._patterns:
            text = pattern.sub(f"${{{key.name}}}", text)
        return text

    def mask_bytes(self, content: bytes) -> bytes:
        return self.mask(content.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def names_in(*texts: str) -> list[str]:
    return list(dict.fromkeys(name for text in texts for name in PLACEHOLDER.findall(text)))


def in_url(value: str) -> str:
    return quote(value, safe="")


def in_json(value: str) -> str:
    return json.dumps(value)[1:-1]


def _patterns(value: str) -> list[str]:
    """The ways in which a server may echo a value, each a pattern of its own because a literal start is found fast."""
    encoded = dict.fromkeys([value.encode().hex(), *_base64_spellings(value.encode())])
    spellings = [value, *(spelling for spelling in encoded if len(spelling) > MIN_VALUE_LENGTH)]
    return ["".join(map(_any_escape, spelling)) for spelling in spellings]


def _any_escape(character: str) -> str:
    """The character itself, or as JSON (nested up to three deep), a URL or HTML escapes it."""
    if character.isascii() and character.isalnum():
        return character
    units = character.encode("utf-16-be").hex(" ", 2).split()
    escapes = [
        rf"\\{{0,7}}{re.escape(character)}",
        rf"\\{{0,3}}{re.escape(in_json(character))}",
        "".join(rf"\\{{1,4}}u{unit}" for unit in units),
        "".join(f"%(?:25)?{byte:02x}" for byte in character.encode()),
        rf"&(?:[a-z]{{2,6}}|#{ord(character)}|#x{ord(character):x});",
    ]
    return f"(?i:{'|'.join([*escapes, '[+]'] if character == ' ' else escapes)})"


def _base64_spellings(value: bytes) -> Iterator[str]:
    """Inside a longer text, base64 spells a value in one of three ways, by where its groups of three bytes begin."""
    for encode in (base64.b64encode, base64.urlsafe_b64encode):
        yield encode(value).decode()
        for skipped in range(3):
            rest = value[skipped:]
            yield encode(rest[: len(rest) // 3 * 3]).decode()
