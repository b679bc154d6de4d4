"""A skill as the files that clients read. The same version always gives the same bytes."""

import io
import re
import stat
import zipfile
from collections.abc import Iterable, Mapping
from typing import IO, NamedTuple

import yaml

from skills.pack.document import Document
from skills.pack.paths import SKILL_FILE
from skills.pack.portable import client_header

# Characters that YAML readers treat as line breaks or refuse, unless they are escaped.
NEEDS_ESCAPES = re.compile("---|[\t\x85\u2028\u2029\ufeff]")


class PackFile(NamedTuple):
    data: bytes
    executable: bool = False


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def represent_text(self, text: str) -> yaml.ScalarNode:
        style = '"' if NEEDS_ESCAPES.search(text) else "|" if "\n" in text and text == text.strip() else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, '"' if "\n" in text and not style else style)


_Dumper.add_representer(str, _Dumper.represent_text)
# Text that some reader would take for a number or a constant (1e3, 0o7, tRue) must be quoted too.
_Dumper.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"(?i)(?:[-+.\d][\d.eo+-]*|true|false|null)$"), None
)


def render(document: Document, slug: str) -> str:
    """The text of SKILL.md."""
    header = yaml.dump(client_header(document, slug), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30)
    # Some clients end the header at the first three dashes, wherever they are. Such values are in double quotes.
    header = re.sub(r"-(?=--)", r"\\x2D", header)
    return f"---\n{header}---\n{document.body}"


def export_files(document: Document, slug: str, files: Mapping[str, PackFile]) -> dict[str, PackFile]:
    """SKILL.md first, then the skill's files by path."""
    return {SKILL_FILE: PackFile(render(document, slug).encode())} | dict(sorted(files.items()))


def zip_files(files: Mapping[str, PackFile], folder: str = "") -> bytes:
    """A zip of the files, inside `folder` if one is given."""
    target = io.BytesIO()
    write_zip(target, [(folder, files)])
    return target.getvalue()


def write_zip(target: IO[bytes], folders: Iterable[tuple[str, Mapping[str, PackFile]]]) -> None:
    with zipfile.ZipFile(target, "w") as archive:
        for folder, files in folders:
            for path, file in files.items():
                entry = zipfile.ZipInfo(f"{folder}/{path}" if folder else path)  # Dated 1980, whenever it is made.
                entry.create_system = 3  # Unix, or unzip ignores the mode.
                entry.external_attr = (stat.S_IFREG | (0o755 if file.executable else 0o644)) << 16
                # Stored, because builds of zlib compress the same bytes differently and hosts pin the digest.
                archive.writestr(entry, file.data, zipfile.ZIP_STORED)
