"""The header that every client accepts, and the way back from it.

What the Agent Skills specification has no room for goes under `metadata`. On import it is restored only while the
visible value is still the one that was exported, so an edit made to the exported file wins.
"""

import json
import re
from typing import TYPE_CHECKING, Any

from skills.pack.header import read_header
from skills.pack.slugs import slugify

if TYPE_CHECKING:
    from skills.pack.document import Document

CLIENT_DESCRIPTION_UNITS = 1024
CLIENT_COMPATIBILITY_UNITS = 500
TITLE, SLUG, DESCRIPTION = "cadau-title", "cadau-slug", "cadau-description"
PERMISSIONS, ORIGINAL = "cadau-permissions", "cadau-original"
SPECIFIED_KEYS = ("license", "compatibility", "allowed-tools", "metadata")
# JSON may hold these as they are, but YAML takes them for line breaks or refuses them.
NOT_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def client_description(name: str, description: str) -> str:
    """Clients refuse one that is empty or long."""
    return shorten(description.strip() or name, CLIENT_DESCRIPTION_UNITS)


def client_header(document: "Document", slug: str) -> dict[str, Any]:
    """The exported header, in the order it is written."""
    description = client_description(document.name, document.description)
    extra = {key: _for_clients(key, value) for key, value in document.extra.items()}
    kept = {}
    if document.name != slug:
        kept[TITLE] = document.name
        if slugify(document.name) != slug:
            kept[SLUG] = slug
    if description != document.description:
        kept[DESCRIPTION] = document.description
    if permissions := {kind: names for kind, names in document.permissions.items() if names}:
        kept[PERMISSIONS] = _to_json(permissions)
    if changed := {key: value for key, value in document.extra.items() if extra[key] != value or _is_bare(key, value)}:
        kept[ORIGINAL] = _to_json(changed)
    if metadata := extra.pop("metadata", {}) | kept:
        extra["metadata"] = metadata
    return {"name": slug, "description": description} | json.loads(_to_json(extra))


def restore(header: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Undo `client_header`. Cadau's permissions come apart, because the header's own key may be another client's."""
    if not isinstance(header.get("metadata"), dict):
        return header, {}
    metadata = dict(header["metadata"])
    ours = (TITLE, SLUG, DESCRIPTION, PERMISSIONS, ORIGINAL)
    kept = {key: metadata.pop(key) for key in ours if isinstance(metadata.get(key), str)}
    if not kept:
        return header, {}
    header = header | {"metadata": metadata}
    originals = {key: value for key, value in _from_json(kept.get(ORIGINAL)).items() if key in SPECIFIED_KEYS}
    unedited = {key: value for key, value in originals.items() if _for_clients(key, value) == header.get(key)}
    if not metadata:
        del header["metadata"]
    header |= unedited
    if TITLE in kept and header.get("name") == kept.get(SLUG, slugify(kept[TITLE][:1000])):
        header["name"] = kept[TITLE]
    name = str(header.get("name"))
    if DESCRIPTION in kept and header.get("description") == client_description(name, kept[DESCRIPTION]):
        header["description"] = kept[DESCRIPTION]
    return header, _from_json(kept.get(PERMISSIONS))


def shorten(text: str, units: int) -> str:
    """At most so many UTF-16 units, which is how JavaScript clients count, cut at a sentence where one is near."""
    encoded = text.encode("utf-16-le", errors="replace")
    if len(encoded) <= units * 2:
        return text
    head = encoded[: (units - 1) * 2].decode("utf-16-le", errors="ignore")
    end = max(head.rfind(stop) for stop in (". ", "。", "\n", "; ", "；")) + 1
    return (head[:end] if end > len(head) * 0.8 else head).rstrip() + "…"


def _is_bare(key: str, value: Any) -> bool:
    return key == "metadata" and not value


def _for_clients(key: str, value: Any) -> Any:
    if key not in SPECIFIED_KEYS:
        return value
    if key == "compatibility":
        return shorten(value if isinstance(value, str) else _to_json(value), CLIENT_COMPATIBILITY_UNITS)
    if key == "metadata":
        return _without_empties(value) if isinstance(value, dict) else {}
    return _without_empties(value) if value not in ([], {}) else ""


def _without_empties(value: Any) -> Any:
    """An empty list or mapping can only be written in flow style, which the reference validator refuses."""
    if isinstance(value, list):
        return [item for item in map(_without_empties, value) if item not in ([], {})]
    if isinstance(value, dict):
        items = ((key, _without_empties(item)) for key, item in value.items())
        return {key: item for key, item in items if item not in ([], {})}
    return value


def _to_json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, sort_keys=True)
    return NOT_IN_YAML.sub(lambda character: f"\\u{ord(character[0]):04x}", text)


def _from_json(text: str | None) -> dict[str, Any]:
    """JSON is YAML, and the header's reader has the limits on depth and size."""
    return read_header(text, []) if text else {}
