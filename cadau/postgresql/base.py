"""Django's PostgreSQL backend, with a pool that outlives a database restart and a thread that forgets to close."""

import threading
import weakref
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from psycopg_pool import PoolTimeout


class DatabaseWrapper(base.DatabaseWrapper):
    _thread = threading.local()
    _reachable = threading.Event()

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        pool: Any = self.pool
        if not pool:
            return super().get_new_connection(conn_params)
        self._close_with_thread()
        if self._reachable.is_set():
            try:
                return self._checked(super().get_new_connection(conn_params))
            except PoolTimeout:
                self._reachable.clear()
                raise
            except psycopg.OperationalError:
                self._reachable.clear()
        # The pool hides why it cannot connect, and makes each caller wait out its timeout.
        psycopg.connect(**conn_params).close()
        pool.open()
        # After a restart all its connections are dead. It would find that out one by one, with long pauses.
        pool.check()
        self._reachable.set()
        return super().get_new_connection(conn_params)

    def _checked(self, connection: Any) -> Any:
        pool: Any = self.pool
        try:
            pool.check_connection(connection)
        except psycopg.OperationalError:
            pool.putconn(connection)
            raise
        return connection

    def _close_with_thread(self) -> None:
        """The pool never learns of a connection whose thread has ended, and would be one short for good."""
        if not hasattr(self._thread, "lifetime"):
            self._thread.lifetime = threading.Event()
            weakref.finalize(self._thread.lifetime, self._close).atexit = False  # type: ignore[attr-defined]
