import sys
from typing import Any

from django.core.management.base import BaseCommand

from cadau.doctor import examine


class Command(BaseCommand):
    help = "Check the database, key, broker, model and sandbox, and say how to fix what is wrong."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        failed = False
        for subject, finding in examine():
            failed |= finding.level == "FAIL"
            style = {"ok": self.style.SUCCESS, "FAIL": self.style.ERROR}.get(finding.level, self.style.WARNING)
            self.stdout.write(f"{style(finding.level.ljust(4))}  {subject:10}  {finding.text}")
            if finding.fix:
                self.stdout.write(f"{'':18}{finding.fix}")
        if failed:
            sys.exit(1)
