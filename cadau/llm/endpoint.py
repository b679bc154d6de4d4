from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Endpoint:
    """A model on a server. `extra_body` joins every request; a None in it takes that field out."""

    model: str
    url: str
    key: str = field(default="", repr=False)
    extra_body: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @property
    def base_url(self) -> str:
        """The URL without the request's own path, which people often paste along with it."""
        return self.url.strip().rstrip("/").removesuffix("/chat/completions").removesuffix("/embeddings")


@dataclass(frozen=True)
class Usage:
    prompt_tokens: int = 0
    completion_tokens: int = 0

    @property
    def total_tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    @classmethod
    def reported(cls, usage: Mapping[str, Any]) -> "Usage":
        return cls(int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0))


def estimate_tokens(text: str) -> int:
    """For servers that report no usage: about four bytes a token, in English and Chinese alike."""
    return (len(text.encode(errors="replace")) + 3) // 4
