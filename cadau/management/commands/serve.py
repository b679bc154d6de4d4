from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.db import connections

from cadau.installation import prepare
from cadau.server import serve
from cadau.workspaces.actions.setup import setup_path
from cadau.workspaces.actions.workspaces import stock_all


class Command(BaseCommand):
    help = "Migrate, then serve the pages, the API and, without Redis, the job worker."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        prepare()
        stock_all()
        address = settings.CADAU_PUBLIC_URL or f"http://127.0.0.1:{port}"
        self.stdout.write(f"Cadau is at {address}, with its data in {settings.CADAU_DATA_DIR}")
        if path := setup_path():
            self.stdout.write(f"Create the first account with this one-time link:\n\n    {address}{path}\n")
        self.stdout.flush()
        connections.close_all()
        serve(host, port)
