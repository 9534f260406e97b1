"""Where writers queue, before they take a connection: when writes are stuck, reads must still get one."""

import os
import sys
import threading
import time
from typing import IO

from kockapoker.store.db.engines import MAX_CONNECTIONS
from kockapoker.store.db.timeouts import DB_TIMEOUT_SECONDS

if sys.platform != "win32":
    import fcntl

_KEPT_FOR_READS = 6
_ASK_SECONDS = 0.0002


class WriteLock:
    """On PostgreSQL several threads hold it at once.

    On SQLite one does, with a file lock among processes, since SQLite's own waiting naps for up to 100 ms.
    BEGIN IMMEDIATE is what keeps writers apart. The filelock library takes as long as a third of a move.
    """

    def __init__(self, sqlite_file: str | None) -> None:
        self._threads = threading.Semaphore(1 if sqlite_file else MAX_CONNECTIONS - _KEPT_FOR_READS)
        self._path = sqlite_file and f"{sqlite_file}-lock"
        self._file: IO[bytes] | None = None

    def acquire(self) -> None:
        give_up = time.monotonic() + DB_TIMEOUT_SECONDS
        if not self._threads.acquire(timeout=DB_TIMEOUT_SECONDS):
            raise TimeoutError("earlier writes are stuck")
        try:
            if self._path and sys.platform != "win32":  # which has one worker
                self._lock_file(self._path, give_up)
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

    def _lock_file(self, path: str, give_up: float) -> None:
        """By asking again and again, since a blocking flock would wait for a frozen worker for ever."""
        # For its owner alone: whoever can open it can hold the lock.
        self._file = self._file or os.fdopen(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600), "wb")
        while time.monotonic() < give_up:
            try:
                return fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(_ASK_SECONDS)
        raise TimeoutError("the database is locked")
