"""The web server: granian, on threads of this process, so that Django loads once and one signal reaches everything."""

import gc
import socket
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.urls import get_resolver
from granian.constants import Interfaces
from granian.log import LogLevels
from granian.server import MTServer

from cadau.errors import Unavailable
from cadau.jobs import worker

# A streamed reply holds a thread for as long as it lasts.
THREADS = 256


class _Server(MTServer):
    def _check_gil(self) -> None:
        """Granian keeps this mode for free-threaded Python, since several workers would share the GIL. We run one."""

    def shutdown(self, exit_code: int = 0) -> None:
        for thread in self.wrks:
            thread.terminate()
        worker.stop(busy=lambda: any(thread.inner.is_alive() for thread in self.wrks))


def resolve(host: str, port: int) -> str:
    """The address to listen on, once it is known to be free. Granian would silently share it with another Cadau."""
    try:
        family, *_rest, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        # The look-up wraps a port that is out of range round to another one.
        with socket.create_server((address[0], port, *address[2:]), family=family):
            return str(address[0])
    except (OSError, OverflowError) as error:
        raise Unavailable(f"Cannot listen on {host}:{port}: {error}. Choose another --host or --port.") from None


def serve(address: str, port: int, *, jobs: bool) -> None:
    from cadau.wsgi import application

    _allow_many_files()

    def load() -> Any:
        # Now, or the first visitors would import every view, at once and from several threads.
        get_resolver().url_patterns  # noqa: B018
        worker.start(jobs=jobs)
        # What is loaded by now lives for ever, so the collector need not walk it again.
        gc.freeze()
        worker.warm_up()
        return application

    server = _Server(
        "cadau",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        websockets=False,
        blocking_threads=THREADS,
        log_level=LogLevels.error,
        log_dictconfig=settings.LOGGING | {"loggers": dict(settings.LOGGING["loggers"])},
    )
    server.main_loop_interrupt = worker.Signalled()
    server.serve(target_loader=load, wrap_loader=False)


def _allow_many_files() -> None:
    """Each thread opens SQLite's files, beside the sockets and uploads, and the usual soft limit is 1,024."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 32_768 if hard == resource.RLIM_INFINITY else min(hard, 32_768)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
