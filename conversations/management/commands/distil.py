from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from tqdm import tqdm

from cadau.errors import Invalid
from cadau.llm import complete
from cadau.workspaces.endpoints import from_environment
from conversations.distil.draft import distil
from conversations.transcripts.reading import Transcript, check_size, read_transcripts
from skills.pack.document import parse
from skills.pack.export import render
from skills.pack.slugs import slugify
from skills.pack.text import decode


class Command(BaseCommand):
    help = "Print the SKILL.md that a conversation makes, with no server or account. Uses CADAU_MODEL if it is set."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("transcript", type=Path, metavar="TRANSCRIPT", help="a log, an export or a pasted chat")
        parser.add_argument("--choose", type=int, metavar="INDEX", help="which one, when the file holds several")
        parser.add_argument("--update", type=Path, metavar="SKILL.md", help="print this skill, brought up to date")
        parser.add_argument("--no-model", action="store_true", help="use the rules even if a model is set")

    def handle(self, *args: Any, **options: Any) -> None:
        transcript = _chosen(read_transcripts(_read(options["transcript"])), options["choose"])
        current = parse(decode(_read(options["update"]))) if options["update"] else None
        with tqdm(total=len(transcript.raw), desc="Masking secrets", delay=1, leave=False, disable=None) as bar:
            messages = transcript.messages(lambda _done, _total: bar.update())
        endpoint = None if options["no_model"] else from_environment("CADAU_MODEL")
        draft = distil(messages, partial(complete, endpoint) if endpoint and endpoint.url else None, current)
        self.stdout.write(render(draft.document, slugify(draft.document.name)), ending="")
        for note in draft.notes:
            self.stderr.write(note, style_func=str)


def _read(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise Invalid(f"{path}: {error.strerror}") from error


def _chosen(transcripts: list[Transcript], index: int | None) -> Transcript:
    if index is None and len(transcripts) == 1:
        return transcripts[0]
    if index is None or not 0 <= index < len(transcripts):
        listed = "\n".join(f"{number:4}  {one.title}" for number, one in enumerate(transcripts))
        raise Invalid(f"Choose one of the file's conversations with --choose INDEX:\n{listed}")
    return transcripts[index]
