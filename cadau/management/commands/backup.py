from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.utils import timezone

from cadau.backup.save import back_up
from cadau.errors import Invalid


class Command(BaseCommand):
    help = "Save the whole installation to one file. It may be serving meanwhile."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        where = "a new .zip file, or a folder for a file named by the time (default: this folder)"
        parser.add_argument("path", nargs="?", default=".", type=Path, help=where)

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        try:
            if path.is_dir() or not path.suffix:
                path.mkdir(mode=0o700, parents=True, exist_ok=True)
                path /= f"cadau-{timezone.now():%Y%m%d-%H%M%S}.zip"
            manifest = back_up(path)
        except OSError as error:
            raise Invalid(f"Cannot write {path}: {error.strerror}.") from None
        rows = sum(table["rows"] for table in manifest["tables"].values())
        self.stdout.write(f"Saved {rows:,} rows to {path} ({path.stat().st_size / 1e6:.1f} MB).")
        if settings.CADAU_KEY_IS_STORED:
            self.stdout.write("It holds the secret key and everyone's conversations, so keep it private.")
        else:
            self.stdout.write("It does not hold CADAU_SECRET_KEY, and cannot be restored without it.")
