import sys
from typing import Any

from django.core.management.base import CommandParser

from cadau.errors import Invalid
from cadau.management.base import WorkspaceCommand
from skills.access.published import published_skill
from skills.access.trigger_tests import live_tests, run_tests
from skills.pack.text import excerpt


class Command(WorkspaceCommand):
    help = "Run a workspace's trigger tests, and exit with 1 if one fails."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("skills", nargs="*", metavar="SKILL", help="a name or slug; by default, every skill")

    def handle(self, *args: Any, **options: Any) -> None:
        actor = self.actor(options)
        tests = live_tests(actor)
        if options["skills"]:
            tests = tests.filter(skill__in=[published_skill(actor, name) for name in options["skills"]])
        results = run_tests(actor, tests)
        if not results:
            raise Invalid("There are no trigger tests to run. Add some on a skill's Tests tab.")
        failing = [result for result in results if not result.passed]
        for result in failing:
            test: Any = result.test
            expected = "should recall" if test.should_recall else "should not recall"
            got = ", ".join(candidate.name for candidate in result.recalled) or "nothing"
            self.stdout.write(f"FAIL “{excerpt(test.message, 100)}” {expected} {test.skill_name}")
            self.stdout.write(f"     It recalls {got}. {result.advice}")
        self.stdout.write(f"{len(results) - len(failing)} passed, {len(failing)} failed")
        if failing:
            sys.exit(1)
