"""A time limit for the use of a PostgreSQL connection, for the waits that the server cannot limit itself.

psycopg has no timeout for a reply. A hung server enforces none, and a pooler keeps no session settings.
"""

import os
import socket
import threading
import time
from contextlib import suppress
from typing import Any

import psycopg

from kockapoker.store.db.timeouts import DB_TIMEOUT_SECONDS

_LIMIT_SECONDS = DB_TIMEOUT_SECONDS + 1  # This is longer so that PostgreSQL ends a lock wait by itself.
_CHECK_SECONDS = 0.5
_CANCEL_TIMEOUT_SECONDS = 1

Connection = psycopg.Connection[Any]


class Watchdog:
    """Cancels the query of a connection that has been in use for too long, and then disconnects it."""

    def __init__(self) -> None:
        self._reset()

    def _reset(self) -> None:
        self._lock = threading.Lock()
        self._deadlines: dict[Connection, float] = {}
        self._is_running = False
        self._pid = os.getpid()

    def watch(self, connection: Connection) -> None:
        if self._pid != os.getpid():  # The parent's connections and thread are not ours after a fork.
            self._reset()
        with self._lock:
            self._deadlines[connection] = time.monotonic() + _LIMIT_SECONDS
            if not self._is_running:
                self._is_running = True
                threading.Thread(target=self._run, name="database watchdog", daemon=True).start()

    def unwatch(self, connection: Connection | None, *_event_arguments: object) -> None:
        if connection and self._pid == os.getpid():
            with self._lock:
                self._deadlines.pop(connection, None)

    def _run(self) -> None:
        while True:
            time.sleep(_CHECK_SECONDS)
            with self._lock:
                if not self._deadlines:
                    self._is_running = False
                    return
                now = time.monotonic()
                for connection in [each for each, deadline in self._deadlines.items() if deadline < now]:
                    del self._deadlines[connection]
                    with suppress(psycopg.Error, OSError):  # It may have just been closed.
                        # A duplicate stays valid even if the original descriptor is closed and reused.
                        arguments = [connection, socket.socket(fileno=socket.dup(connection.fileno()))]
                        threading.Thread(target=_abort, args=arguments, daemon=True).start()


def _abort(connection: Connection, own_socket: socket.socket) -> None:
    """Cancel the query so that the server stops waiting, then wake the thread that waits for its reply."""
    with own_socket:
        with suppress(psycopg.Error):
            connection.cancel_safe(timeout=_CANCEL_TIMEOUT_SECONDS)
        with suppress(OSError):
            own_socket.shutdown(socket.SHUT_RDWR)
