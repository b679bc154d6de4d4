"""From an uploaded file to the conversations in it, whichever tool wrote it."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from cadau.environment import number
from cadau.errors import Invalid, TooLarge
from cadau.i18n import gettext as _
from conversations.transcripts import chatgpt, claude_code, codex, open_webui, pasted, sharegpt
from conversations.transcripts.messages import Message, Progress, normalise
from skills.pack.text import decode
from skills.pack.zips import ZIP_ERRORS, check_index, read_member

MAX_BYTES = number("CADAU_MAX_TRANSCRIPT_BYTES", 256 * 2**20)
TITLE_LENGTH = 80
EXPORTED = re.compile(r"conversations(?:-\d+)?\.json")
# An object, or a list of them. A pasted chat may open with a bracket too: "[10:02] User: …".
JSON_START = re.compile(r"\s*(?:\{|\[\s*[{\[\]])")
FENCED = re.compile(r"\s*```\w*\s(.*)```\s*", re.DOTALL)


@dataclass(frozen=True)
class Transcript:
    """A conversation as its file has it. Only `title` and `messages()` are safe to store or show."""

    raw_title: str
    raw: list[Message]

    @property
    def title(self) -> str:
        opening = next((turn for turn in self.raw if turn.get("role") == "user" and turn.get("content")), None)
        source = {"role": "user", "content": self.raw_title} if self.raw_title else opening
        said = normalise([source]) if source else []
        return " ".join(said[-1]["content"].split())[:TITLE_LENGTH] if said else ""

    def messages(self, progress: Progress | None = None) -> list[Message]:
        return normalise(self.raw, progress)


def read_transcripts(data: bytes) -> list[Transcript]:
    check_size(len(data))
    try:
        files = _unzipped(data) if data.startswith(b"PK\x03\x04") else [data]
        found = [Transcript(str(title), raw) for file in files for title, raw in _read(decode(file))]
        found = [one for one in found if any(turn["role"].lower() == "user" for turn in one.raw)]
    except (AttributeError, IndexError, KeyError, OverflowError, TypeError, ValueError, RecursionError) as error:
        problem = _("The file looks like a chat export, but part of it is missing or malformed (%(detail)s).")
        raise Invalid(problem % {"detail": f"{type(error).__name__}: {str(error)[:60]}"}, field="file") from error
    if not found:
        raise Invalid(
            _(
                "No conversation was found. Cadau reads Claude Code, Codex, ChatGPT, Open WebUI, OpenAI, Anthropic and "
                "ShareGPT files, and text whose turns start with “User:” and “Assistant:”."
            ),
            field="file",
        )
    return found


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TooLarge(_("A transcript may be at most %(limit)s MiB.") % {"limit": MAX_BYTES // 2**20}, field="file")


def _unzipped(data: bytes) -> list[bytes]:
    check_index(file := io.BytesIO(data))
    try:
        with zipfile.ZipFile(file) as archive:
            named = [(PurePosixPath(entry.filename), entry) for entry in archive.infolist()]
            entries = [entry for path, entry in named if EXPORTED.fullmatch(path.name)] or [
                entry for path, entry in named if path.suffix in (".json", ".jsonl") and not path.name.startswith(".")
            ]
            check_size(sum(entry.file_size for entry in entries))
            return [read_member(archive, entry, entry.filename) for entry in entries]
    except ZIP_ERRORS as error:
        raise Invalid(_("The zip file is damaged or encrypted."), field="file") from error


def _read(text: str) -> Iterator[tuple[str, list[Message]]]:
    if fenced := FENCED.fullmatch(text):
        text = fenced[1]
    if not JSON_START.match(text):
        yield "", pasted.read(text)
        return
    records = _records(text)
    objects = [record for record in records if isinstance(record, dict)]
    for log in (claude_code, codex):
        if any(map(log.fits, objects)):
            yield log.read(objects)
            return
    if any("role" in record for record in objects):
        records = [records]
    for record in records:
        if isinstance(record, list):
            yield "", record
        elif export := next((export for export in (chatgpt, open_webui, sharegpt) if export.fits(record)), None):
            yield export.read(record)
        elif "messages" in record:
            yield record.get("title") or "", [{"role": "system", "content": record.get("system")}, *record["messages"]]


def _records(text: str) -> list[Any]:
    """The values of a JSON file or a JSON Lines file, with a top-level list opened."""
    decoder, blank = json.JSONDecoder(strict=False), re.compile(r"\s*")
    records: list[Any] = []
    position = 0
    while (position := blank.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        try:
            record, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            # A log that is still being written ends in half a line.
            if records and "\n" not in (rest := text[position:].strip()) and not rest.endswith(("}", ",")):
                break
            problem = _("The file is not valid JSON: %(reason)s at line %(line)s.")
            raise Invalid(problem % {"reason": error.msg, "line": error.lineno}, field="file") from error
        records.append(record)
    return records[0] if len(records) == 1 and isinstance(records[0], list) else records
