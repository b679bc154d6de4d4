"""The files of a skill, a version or a proposal."""

from typing import Any

from django.utils.translation import gettext as _

from cadau.errors import NotFound
from skills.access.skills import load_files
from skills.models.content import Manifest
from skills.pack import rules
from skills.pack.document import Document
from skills.pack.export import PackFile
from skills.pack.findings import Finding
from skills.pack.text import excerpt


def require_file(content: Any, path: str) -> None:
    if path not in content.files:
        raise NotFound(_("This skill has no file “%(path)s”.") % {"path": excerpt(path, 120)})


def get_file(content: Any, path: str) -> PackFile:
    require_file(content, path)
    return load_files({path: content.files[path]})[path]


def findings_for(document: Document, manifest: Manifest) -> list[Finding]:
    """What the content rules say of a document together with stored files."""
    return rules.check(document, {path: file.data for path, file in load_files(manifest).items()})
