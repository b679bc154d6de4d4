from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.db import connections

from cadau.installation import prepare
from cadau.workspaces.actions.setup import setup_path
from cadau.workspaces.actions.workspaces import stock_all

# A streamed reply holds a thread for as long as it lasts.
THREADS = 96


class Command(BaseCommand):
    help = "Migrate, then serve the pages, the API and, without Redis, the job worker."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        from granian import Granian
        from granian.constants import Interfaces
        from granian.log import LogLevels

        prepare()
        stock_all()
        address = settings.CADAU_PUBLIC_URL or f"http://127.0.0.1:{port}"
        self.stdout.write(f"Cadau is at {address}, with its data in {settings.CADAU_DATA_DIR}")
        if path := setup_path():
            self.stdout.write(f"Create the first account with this one-time link:\n\n    {address}{path}\n")
        self.stdout.flush()
        connections.close_all()
        server = Granian(
            "cadau",
            address=host,
            port=port,
            interface=Interfaces.WSGI,
            websockets=False,
            blocking_threads=THREADS,
            workers_kill_timeout=10,
            log_level=LogLevels.error,
        )
        server.serve(target_loader=_load, wrap_loader=False)


def _load() -> Any:
    from cadau.jobs.worker import start_in_process
    from cadau.wsgi import application

    if not settings.REDIS_URL:
        start_in_process()
    return application
