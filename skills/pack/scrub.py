"""Taking the certain secrets out of a pack that is being imported."""

import json
from dataclasses import replace

from cadau.i18n import gettext as _
from skills.pack.document import Document
from skills.pack.export import PackFile
from skills.pack.packs import Pack
from skills.pack.paths import SKILL_FILE
from skills.pack.secrets import mask_all
from skills.pack.text import decode, is_text


def scrub(pack: Pack) -> Pack:
    """Each becomes a placeholder that the skill declares, and a note says so."""
    document = pack.document
    texts = {path: decode(file.data) for path, file in pack.files.items() if is_text(file.data)}
    own = [document.name, document.description, document.body, json.dumps(document.extra, ensure_ascii=False)]
    masked = mask_all([*own, *texts.values()], certain_only=True)
    if not any(result.names for result in masked):
        return pack
    name, description, body, extra = (result.text for result in masked[: len(own)])
    files = dict(pack.files)
    names = {SKILL_FILE: [name for result in masked[: len(own)] for name in result.names]}
    for path, result in zip(texts, masked[len(own) :], strict=True):
        if result.names:
            names[path] = result.names
            files[path] = PackFile(result.text.encode(), files[path].executable)
    declared = [*document.permissions.get("secrets", []), *(name for found in names.values() for name in found)]
    permissions = document.permissions | {"secrets": list(dict.fromkeys(declared))}
    notes = [
        _("Replaced secrets in %(path)s with placeholders: %(names)s")
        % {"path": path, "names": ", ".join(f"${{{name}}}" for name in dict.fromkeys(found))}
        for path, found in names.items()
        if found
    ]
    document = Document(name, description, body, permissions, json.loads(extra))
    return replace(pack, document=document, files=files, notes=pack.notes + notes)
