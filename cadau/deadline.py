"""A total time limit for an HTTP exchange. Client timeouts apply to each read, so a trickle outlasts them."""

import socket
import threading
from contextlib import suppress
from typing import Self


class Deadline:
    """Shuts the watched socket when time is up, which wakes the thread that is reading from it."""

    def __init__(self, seconds: float) -> None:
        self.passed = False
        self._socket: socket.socket | None = None
        self._lock = threading.Lock()
        self._timer = threading.Timer(seconds, self._expire)
        self._timer.daemon = True

    def __enter__(self) -> Self:
        self._timer.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._timer.cancel()
        self.watch(None)

    def watch(self, connection: socket.socket | None) -> None:
        with self._lock:
            if self._socket:
                self._socket.close()
            # A duplicate still reaches the connection after TLS has taken the original over.
            self._socket = connection and socket.socket(fileno=socket.dup(connection.fileno()))
        if self.passed:
            self._expire()

    def _expire(self) -> None:
        with self._lock, suppress(OSError):
            self.passed = True
            if self._socket:
                self._socket.shutdown(socket.SHUT_RDWR)
