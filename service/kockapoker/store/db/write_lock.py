"""The lock that writers take before a connection, so that reads still get one when writes are stuck."""

import os
import sys
import threading
import time
from typing import IO

from kockapoker.store.db.engines import MAX_CONNECTIONS
from kockapoker.store.db.timeouts import DB_TIMEOUT_SECONDS

if sys.platform != "win32":
    import fcntl

_CONNECTIONS_RESERVED_FOR_READS = 6
_POLL_SECONDS = 0.0002


class WriteLock:
    """A semaphore for writers. On PostgreSQL, several threads may hold it at once.

    On SQLite only one may, and a file lock extends that to other processes, because SQLite's own busy handler
    sleeps for up to 100 ms. Correctness comes from BEGIN IMMEDIATE, not from this lock. The filelock library
    is not used because it would add a third to a move's time.
    """

    def __init__(self, sqlite_file: str | None) -> None:
        self._threads = threading.Semaphore(
            1 if sqlite_file else MAX_CONNECTIONS - _CONNECTIONS_RESERVED_FOR_READS
        )
        self._path = sqlite_file and f"{sqlite_file}-lock"
        self._file: IO[bytes] | None = None

    def acquire(self) -> None:
        deadline = time.monotonic() + DB_TIMEOUT_SECONDS
        if not self._threads.acquire(timeout=DB_TIMEOUT_SECONDS):
            raise TimeoutError("earlier writes are stuck")
        try:
            if self._path and sys.platform != "win32":  # On Windows there is only one worker.
                self._lock_file(self._path, deadline)
        except BaseException:
            self._threads.release()
            raise

    def release(self) -> None:
        if self._file:
            fcntl.flock(self._file, fcntl.LOCK_UN)
        self._threads.release()

    def close(self) -> None:
        with self._threads:
            if self._file:
                self._file.close()
                self._file = None

    def _lock_file(self, path: str, deadline: float) -> None:
        """Take the file lock by polling, since a blocking flock would wait for a frozen worker for ever."""
        # Only the owner may open the file, because anyone who can open it can hold the lock.
        self._file = self._file or os.fdopen(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600), "wb")
        while time.monotonic() < deadline:
            try:
                return fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(_POLL_SECONDS)
        raise TimeoutError("the database is locked")
