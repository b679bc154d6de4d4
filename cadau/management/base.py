from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from cadau.installation import prepare
from cadau.workspaces.access import Actor, actor_for_command


class WorkspaceCommand(BaseCommand):
    """A command that works in one workspace. Whoever can run it holds the database, so it acts as an admin."""

    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--workspace", metavar="SLUG", help="needed when there are several")

    def actor(self, options: dict[str, Any]) -> Actor:
        prepare()
        return actor_for_command(options["workspace"])
