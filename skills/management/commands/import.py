import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from tqdm import tqdm

from cadau.management.base import WorkspaceCommand
from skills.actions.imports import Outcome, import_uploads
from skills.pack.uploads import read_path


class Command(WorkspaceCommand):
    help = "Import skills from SKILL.md files, zips or folders. Exits with 1 if any is refused."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--dry-run", action="store_true", help="say what would happen, and change nothing")

    def handle(self, *args: Any, **options: Any) -> None:
        with ExitStack() as stack:
            uploads = [(str(path), lambda path=path: stack.enter_context(read_path(path))) for path in options["paths"]]
            report = import_uploads(
                actor=self.actor(options),
                uploads=uploads,
                preview=options["dry_run"],
                progress=lambda skills: tqdm(skills, unit=" skills", leave=False, disable=None),
            )
        for result in report.results:
            if result.outcome == Outcome.REFUSED:
                self.stderr.write(f"refused    {result.explanation}")
            elif result.outcome != Outcome.UNCHANGED or options["verbosity"] > 1:
                self.stdout.write(f"{result.outcome:10} {result.name}")
                self.stdout.write("".join(f"{'':11}{note}\n" for note in result.notes), ending="")
        self.stdout.write("".join(f"{note}\n" for note in report.notes), ending="")
        counts = Counter(result.outcome for result in report.results)
        summary = ", ".join(f"{counts[outcome]} {outcome}" for outcome in Outcome if counts[outcome])
        self.stdout.write(summary + (" (dry run: nothing was changed)" if options["dry_run"] else ""))
        if counts[Outcome.REFUSED]:
            sys.exit(1)
