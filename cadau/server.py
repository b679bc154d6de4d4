"""The web server. Its worker is a fresh process, so nothing here may need Django before `load` has set it up."""

from typing import Any

# A streamed reply holds a thread for as long as it lasts.
THREADS = 128


def serve(host: str, port: int) -> None:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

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
    server.serve(target_loader=load, wrap_loader=False)


def load() -> Any:
    from django.conf import settings

    from cadau.wsgi import application

    if not settings.REDIS_URL:
        from cadau.jobs.worker import start_in_process

        start_in_process()
    return application
