"""Rules on how a body and its files refer to each other."""

import posixpath
import re
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath
from urllib.parse import unquote

from skills.pack.code import blank_code
from skills.pack.paths import folders_of
from skills.pack.prose_rules import Hit
from skills.pack.text import LineCounter

# The target of a Markdown link that is a relative path: no scheme, anchor, root or template sign.
LINK = re.compile(r"\]\((?![\w+.-]{1,20}:|[#/~$])<?(?P<path>[^()\n<>#?{}*\"']{1,300}+)[^()\n]{0,300}+\)")
# A file in one of the three standard folders, named anywhere, commands included.
STANDARD_PATH = re.compile(
    r"(?P<path>(?:references|scripts|assets)/[\w./-]{1,200}?\.[A-Za-z][A-Za-z0-9]{0,4})(?![A-Za-z0-9/*{_-]|\.\w)"
)
# What comes before such a path when it is in some other folder.
ELSEWHERE = re.compile(r"(?:[A-Za-z0-9_-]|(?<!\.)/|\.\./)\Z")
WORD = re.compile(r"[A-Za-z0-9_-]+")


def missing_files(body: str, paths: Collection[str]) -> Iterator[Hit]:
    present = {"SKILL.md", ".", *paths, *folders_of(paths)}
    for pattern, text in ((LINK, blank_code(body)), (STANDARD_PATH, body)):
        lines = LineCounter(text)
        for match in pattern.finditer(text):
            if pattern is STANDARD_PATH and ELSEWHERE.search(text[max(0, match.start() - 4) : match.start()]):
                continue
            path = posixpath.normpath(unquote(match["path"].strip()))
            # A path that climbs out points at a neighbouring skill, and a bare word is a stand-in such as (url).
            if path not in present and not path.startswith("..") and ("." in path[1:] or "/" in path):
                present.add(path)
                yield "missing-file", lines.at(match.start()), path


class UnreferencedScripts:
    """The scripts that no text read so far has named. A script may be named by another, or imported as a module."""

    def __init__(self, paths: Collection[str]) -> None:
        scripts = (PurePosixPath(path) for path in paths if path.startswith("scripts/"))
        helpers = ("__init__", "requirements", "package", "package-lock", "README", "LICENSE")
        self.stems = {str(script): script.stem for script in scripts if script.stem not in helpers}

    def read(self, own_path: str, text: str) -> None:
        # A few names are found sooner by searching than by splitting the text into words.
        if len(self.stems) < 50 and not any(stem in text for stem in self.stems.values()):
            return
        words = set(WORD.findall(text))
        for path, stem in list(self.stems.items()):
            if path != own_path and (stem in words if WORD.fullmatch(stem) else stem in text):
                del self.stems[path]
