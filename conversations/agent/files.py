"""Files as they enter a conversation."""

import mimetypes
from dataclasses import dataclass
from pathlib import PureWindowsPath

from conversations.models.conversation import Attachment
from skills.pack.text import UNSTORABLE, decode, is_text, unix_lines

# Only these are shown in the page and sent to the model, and they are told by their first bytes, not their names.
IMAGE_SIGNATURES = {b"\x89PNG\r\n": "image/png", b"\xff\xd8\xff": "image/jpeg", b"GIF8": "image/gif"}
NAME_CHARACTERS = 80


@dataclass(frozen=True)
class File:
    name: str
    data: bytes

    @property
    def image_type(self) -> str:
        if self.data[:4] == b"RIFF" and self.data[8:12] == b"WEBP":
            return "image/webp"
        return next((kind for start, kind in IMAGE_SIGNATURES.items() if self.data.startswith(start)), "")

    @property
    def kind(self) -> str:
        if self.image_type:
            return Attachment.Kind.IMAGE
        return Attachment.Kind.TEXT if is_text(self.data) else Attachment.Kind.FILE

    @property
    def text(self) -> str:
        """Nothing unless it is a text file."""
        return UNSTORABLE.sub("", unix_lines(decode(self.data))) if self.kind == Attachment.Kind.TEXT else ""

    @property
    def media_type(self) -> str:
        return self.image_type or mimetypes.guess_type(self.name)[0] or "application/octet-stream"


def free_name(name: str, taken: set[str]) -> str:
    """A plain file name that no other file of the conversation has. It is added to `taken`."""
    plain = "".join(filter(str.isprintable, PureWindowsPath(name).name)).strip(". ")
    path = PureWindowsPath(plain[-NAME_CHARACTERS:] or "file")
    name, number = path.name, 1
    while name in taken:
        number += 1
        name = f"{path.stem}-{number}{path.suffix}"
    taken.add(name)
    return name
