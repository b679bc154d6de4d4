"""One file of a skill's version."""

from typing import Any

from django.utils.translation import gettext as _

from cadau.errors import NotFound
from skills.access.skills import load_files
from skills.pack.export import PackFile
from skills.pack.text import excerpt


def require_file(content: Any, path: str) -> None:
    if path not in content.files:
        raise NotFound(_("This skill has no file “%(path)s”.") % {"path": excerpt(path, 120)})


def get_file(content: Any, path: str) -> PackFile:
    require_file(content, path)
    return load_files({path: content.files[path]})[path]
