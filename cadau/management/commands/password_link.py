from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandParser

from cadau.errors import NotFound
from cadau.installation import prepare
from cadau.workspaces.access import Door
from cadau.workspaces.actions.accounts import issue_password_link
from cadau.workspaces.operators import SiteActor


class Command(BaseCommand):
    help = "Print a link that sets a user's password, once and within a day."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--port", type=int, default=8000, help="the server's, when there is no public URL")

    def handle(self, *args: Any, username: str, port: int, **options: Any) -> None:
        prepare()
        user = User.objects.filter(username__iexact=username).first()
        if user is None:
            raise NotFound(f"There is no user named {username}.")
        path = issue_password_link(actor=SiteActor(None, Door.COMMAND), user=user)
        self.stdout.write((settings.CADAU_PUBLIC_URL or f"http://127.0.0.1:{port}") + path)
