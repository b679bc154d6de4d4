import hashlib
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage


class VersionedStorage(StaticFilesStorage):
    """A file's address changes with its content, so a browser can keep it and still sees an upgrade at once."""

    def url(self, name: str | None) -> str:
        return super().url(name) + _version(name)


@cache
def _version(name: str) -> str:
    path = Path(finders.find(name) or ".")
    return f"?v={hashlib.sha256(path.read_bytes()).hexdigest()[:10]}" if path.is_file() else ""
