import signal
from typing import Any

from django.core.management.base import BaseCommand

from cadau import logs
from cadau.installation import prepare
from cadau.jobs import worker


class Command(BaseCommand):
    help = "Run jobs, such as deposits, in a process of their own. Start as many as you need."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        logs.capture_everything()
        prepare()
        told_to_stop = worker.Signalled()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_details: told_to_stop.set())
        worker.start()
        self.stdout.write(f"The worker is ready, with {worker.CONCURRENCY} threads.")
        self.stdout.flush()
        told_to_stop.wait()
        worker.stop()
