"""Checking content before it is stored. This is the slow part of a write, so it happens outside the transaction."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.utils.translation import gettext as _

from cadau.errors import Invalid
from cadau.validation import require_storable
from skills.models.content import Blob, Manifest, Writer, document_of, with_document
from skills.pack import limits, rules
from skills.pack.document import Document
from skills.pack.export import PackFile
from skills.pack.findings import Finding
from skills.pack.paths import check_layout
from skills.pack.secrets import mask
from skills.pack.slugs import name_key
from skills.pack.text import unix_lines

MAX_REASON = 2000


@dataclass(frozen=True)
class Origin:
    """Why a change is made and how it came about."""

    reason: str = ""
    written_by: str = Writer.PERSON
    conversation_id: int | None = None
    restores: int | None = None
    evidence: dict[str, Any] | None = None
    """None keeps the skill's."""
    reviewed: bool = False

    @property
    def safe_reason(self) -> str:
        return mask(self.reason.strip()).text


@dataclass(frozen=True)
class Draft:
    """Content that passed the checks."""

    document: Document
    files: Mapping[str, PackFile]
    manifest: Manifest
    findings: list[Finding]
    origin: Origin

    def matches(self, content: Any) -> bool:
        return self.document == document_of(content) and self.manifest == content.files

    def store_in(self, content: Any) -> None:
        """Store the files, and set the columns of a skill or proposal that is about to be saved."""
        blobs = {self.manifest[path]["sha256"]: file.data for path, file in self.files.items()}
        known = Blob.objects.only("pk").in_bulk(blobs)
        missing = [Blob(sha256=sha256, data=data) for sha256, data in blobs.items() if sha256 not in known]
        Blob.objects.bulk_create(missing, ignore_conflicts=True)
        with_document(content, self.document)
        content.files, origin = self.manifest, self.origin
        content.written_by, content.conversation_id = origin.written_by, origin.conversation_id
        content.restores = origin.restores
        if origin.evidence is not None:
            content.evidence = origin.evidence


def check(document: Document, files: Mapping[str, PackFile], origin: Origin) -> Draft:
    """Refuse what cannot be stored, is too large or holds a certain secret. Style findings never block."""
    description, body = unix_lines(document.description).strip(), unix_lines(document.body)
    document = replace(document, name=document.name.strip(), description=description, body=body)
    if not name_key(document.name):
        raise Invalid(_("A skill needs a name."), field="name")
    if len(document.name.splitlines()) > 1:
        raise Invalid(_("A skill's name must be one line."), field="name")
    if len(origin.reason) > MAX_REASON:
        raise Invalid(_("The reason is over %(limit)d characters.") % {"limit": MAX_REASON}, field="reason")
    texts = {"name": document.name, "description": document.description, "body_markdown": document.body}
    for field, text in (texts | {"reason": origin.reason, "files": "".join(files)}).items():
        require_storable(text, field)
    header = json.dumps([document.permissions, document.extra], ensure_ascii=False)
    require_storable(header.replace("\\\\", "").replace("\\u0000", "\0"), "header")
    limits.check_document(document)
    limits.check_files({path: len(file.data) for path, file in files.items()})
    check_layout(files)
    findings = rules.check(document, {path: file.data for path, file in files.items()})
    for finding in findings:
        if finding.level == "error":
            raise Invalid(f"{finding.place}: {finding.message} {finding.fix}")
    manifest: Manifest = {
        path: {"sha256": hashlib.sha256(file.data).hexdigest(), "size": len(file.data), "executable": file.executable}
        for path, file in sorted(files.items())
    }
    return Draft(document, files, manifest, findings, origin)
