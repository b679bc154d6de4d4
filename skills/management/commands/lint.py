import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from skills.pack.findings import LEVELS, RULES
from skills.pack.lint import lint


class Command(BaseCommand):
    help = "Check skills against the content rules, with no database. Exits with 1 on an error or a warning."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a SKILL.md, a zip or a folder")
        parser.add_argument("--fail-on", choices=LEVELS, default="warning", help="the mildest level that fails")
        rules = [*RULES, "repaired", "unreadable"]
        parser.add_argument("--ignore", action="append", default=[], choices=rules, metavar="RULE", help="repeatable")
        parser.add_argument("--json", action="store_true", help="print the findings as a JSON list")

    def handle(self, *args: Any, **options: Any) -> None:
        skills = [problems for path in options["paths"] for problems in lint(path)]
        problems = sorted(problem for found in skills for problem in found if problem.rule not in options["ignore"])
        counts = Counter(problem.level for problem in problems)
        if options["json"]:
            self.stdout.write(json.dumps([problem._asdict() for problem in problems], ensure_ascii=False, indent=2))
        else:
            for path, line, level, rule, message, fix in problems:
                self.stdout.write(f"{path}:{line}: {level} [{rule}] {message} {fix}".rstrip())
            tally = ", ".join(f"{level}: {counts[level]}" for level in LEVELS)
            self.stdout.write(f"skills: {len(skills)}, {tally}")
        if any(counts[level] for level in LEVELS[: LEVELS.index(options["fail_on"]) + 1]):
            sys.exit(1)
