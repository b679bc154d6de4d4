"""Django's PostgreSQL backend, with a pool that outlives a database restart and a thread that forgets to close."""

import threading
import weakref
from typing import Any

import psycopg
from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    _thread = threading.local()

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        pool: Any = self.pool
        if not pool:
            return connection
        self._close_with_thread()
        try:
            pool.check_connection(connection)
        except psycopg.OperationalError:
            # After a restart all of them are dead. The pool's own check would find that one by one, with long pauses.
            pool.putconn(connection)
            pool.check()
            return super().get_new_connection(conn_params)
        return connection

    def _close_with_thread(self) -> None:
        """The pool never learns of a connection whose thread has ended, and would be one short for good."""
        if not hasattr(self._thread, "lifetime"):
            self._thread.lifetime = threading.Event()
            weakref.finalize(self._thread.lifetime, self._close).atexit = False
