from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from cadau.backup.restore import restore
from cadau.errors import Invalid


class Command(BaseCommand):
    help = "Load a backup, into SQLite or PostgreSQL, whichever it was made from."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, help="a file from `cadau backup`")
        parser.add_argument("--replace", action="store_true", help="overwrite an installation that holds data")

    def handle(self, *args: Any, path: Path, replace: bool, **options: Any) -> None:
        try:
            manifest = restore(path, replace=replace)
        except OSError as error:
            raise Invalid(f"Cannot use {error.filename or path}: {error.strerror}.") from None
        rows = sum(table["rows"] for table in manifest["tables"].values())
        self.stdout.write(f"Restored {rows:,} rows, as they were at {manifest['made_at'][:19].replace('T', ' ')} UTC.")
