import base64
import math
from array import array
from collections.abc import Callable, Sequence
from typing import Any

from cadau.errors import ModelFailed
from cadau.i18n import gettext as _
from cadau.llm import wire
from cadau.llm.endpoint import Endpoint, Usage, estimate_tokens

SECONDS = 60
# The smallest batch limit among the common hosted servers (DashScope's).
BATCH = 10


def embed(
    endpoint: Endpoint,
    texts: Sequence[str],
    *,
    seconds: float = SECONDS,
    on_usage: Callable[[Usage], None] | None = None,
) -> list[list[float]]:
    """One vector for each text, in order. `seconds` is for each request of BATCH texts."""
    vectors: list[list[float]] = []
    for start in range(0, len(texts), BATCH):
        # Servers refuse an empty string.
        inputs = [text or " " for text in texts[start : start + BATCH]]
        with wire.post(endpoint, "/embeddings", {"input": inputs, "encoding_format": "float"}, seconds) as response:
            (answer,) = wire.documents(response, endpoint)
            rows = sorted(answer["data"], key=lambda row: row.get("index") or 0)
            vectors += [_vector(row["embedding"]) for row in rows]
            reported = Usage.reported(answer.get("usage") or {})
        if on_usage:
            on_usage(reported if reported.total_tokens else Usage(sum(map(estimate_tokens, inputs))))
        if len(rows) != len(inputs) or len({len(vector) for vector in (vectors[0], *vectors[start:])}) != 1:
            raise ModelFailed(_("The embedding server did not give one vector of the same length for each text."))
    return vectors


def _vector(embedding: Any) -> list[float]:
    numbers = array("f", base64.b64decode(embedding)) if isinstance(embedding, str) else embedding
    vector = [float(number) for number in numbers]
    if not vector or not math.isfinite(sum(vector)):
        raise ModelFailed(_("The embedding server gave a vector that is empty or not made of numbers."))
    return vector
