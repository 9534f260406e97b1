"""Where writers queue, before they take a connection: when writes are stuck, reads must still get one."""

import os
import sys
import threading
from typing import IO

from kockapoker.store.engines import CONNECTIONS, PATIENCE

_KEPT_FOR_READS = 6

if sys.platform == "win32":  # one worker there, so the threads' lock is enough

    def _lock_file(file: IO[bytes], locked: bool) -> None:
        pass
else:
    import fcntl

    def _lock_file(file: IO[bytes], locked: bool) -> None:
        fcntl.flock(file, fcntl.LOCK_EX if locked else fcntl.LOCK_UN)


def _for_owner(path: str, flags: int) -> int:
    """Whoever can open the file can hold the lock."""
    return os.open(path, flags, 0o600)


class WriteSlots:
    """For PostgreSQL, where writers work side by side."""

    def __init__(self) -> None:
        self._free = threading.Semaphore(CONNECTIONS - _KEPT_FOR_READS)

    def __enter__(self) -> None:
        if not self._free.acquire(timeout=PATIENCE):
            raise TimeoutError("earlier writes are stuck")

    def __exit__(self, *fault: object) -> None:
        self._free.release()


class WriteLock:
    """For SQLite, whose own waiting sleeps and polls. BEGIN IMMEDIATE is what keeps writers apart."""

    def __init__(self, database_file: str) -> None:
        self._path = f"{database_file}-lock"
        self._threads = threading.Lock()
        self._file: IO[bytes] | None = None

    def __enter__(self) -> None:
        if not self._threads.acquire(timeout=PATIENCE):
            raise TimeoutError("the database is locked")
        try:
            self._file = self._file or open(self._path, "ab", opener=_for_owner)
            _lock_file(self._file, True)
        except BaseException:
            self._threads.release()
            raise

    def __exit__(self, *fault: object) -> None:
        if self._file:
            _lock_file(self._file, False)
        self._threads.release()

    def close(self) -> None:
        with self._threads:
            if self._file:
                self._file.close()
                self._file = None
