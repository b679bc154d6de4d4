from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from cadau.installation import prepare
from cadau.workspaces.actions.bootstrap import bootstrap


class Command(BaseCommand):
    help = "Make a user the admin of a workspace, creating what is missing, and print a new write token."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--user", required=True, metavar="NAME")
        parser.add_argument("--workspace", required=True, metavar="SLUG")

    def handle(self, *args: Any, **options: Any) -> None:
        prepare()
        self.stdout.write(bootstrap(username=options["user"], slug=options["workspace"]))
