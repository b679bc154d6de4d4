import ipaddress
import socket
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser

from cadau import logs
from cadau.installation import prepare, starting_alone
from cadau.workspaces.actions.setup import setup_path
from cadau.workspaces.actions.workspaces import stock_all


class Command(BaseCommand):
    help = "Migrate, then serve the pages and the API, and run jobs."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, this machine only")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument("--no-worker", action="store_true", help="leave the jobs to `cadau worker`")

    def handle(self, *args: Any, host: str, port: int, no_worker: bool, **options: Any) -> None:
        from cadau import server

        logs.capture_everything()
        address = server.resolve(host, port)
        prepare()
        with starting_alone():
            stock_all()
            path = setup_path()
        url = self._announce(ipaddress.ip_address(address), host, port)
        if path:
            self.stdout.write(f"Create the first account with this one-time link:\n\n    {url}{path}\n\n")
        self.stdout.flush()
        server.serve(address, port, jobs=not no_worker)

    def _announce(self, address: ipaddress.IPv4Address | ipaddress.IPv6Address, host: str, port: int) -> str:
        name = "localhost" if address.is_unspecified else f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS += [name, socket.gethostname()] if not address.is_loopback else [name]
        url = settings.CADAU_PUBLIC_URL or f"http://{name}:{port}"
        self.stdout.write(f"Cadau is at {url}, with its data in {settings.CADAU_DATA_DIR}")
        if address.is_unspecified and not settings.CADAU_PUBLIC_URL:
            self.stdout.write("Set CADAU_PUBLIC_URL to the address at which other machines will open it.")
        return url
