"""Where writers queue, before they take a connection: when writes are stuck, reads must still get one."""

import os
import sys
import threading
import time
from typing import IO

from kockapoker.store.engines import CONNECTIONS, PATIENCE

_KEPT_FOR_READS = 6
_ASK_SECONDS = 0.0002

if sys.platform == "win32":  # one worker there, so the threads' lock is enough

    def _lock_file(file: IO[bytes], give_up: float) -> None:
        pass

    def _unlock_file(file: IO[bytes]) -> None:
        pass
else:
    import fcntl

    def _lock_file(file: IO[bytes], give_up: float) -> None:
        """By asking again and again, since a blocking flock would wait for a frozen worker for ever."""
        while time.monotonic() < give_up:
            try:
                return fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(_ASK_SECONDS)
        raise TimeoutError("the database is locked")

    def _unlock_file(file: IO[bytes]) -> None:
        fcntl.flock(file, fcntl.LOCK_UN)


def _for_owner(path: str, flags: int) -> int:
    """Whoever can open the file can hold the lock."""
    return os.open(path, flags, 0o600)


class WriteSlots:
    """For PostgreSQL, where writers work side by side."""

    def __init__(self) -> None:
        self._free = threading.Semaphore(CONNECTIONS - _KEPT_FOR_READS)

    def acquire(self) -> None:
        if not self._free.acquire(timeout=PATIENCE):
            raise TimeoutError("earlier writes are stuck")

    def release(self) -> None:
        self._free.release()

    def close(self) -> None:
        pass


class WriteLock:
    """For SQLite, whose own waiting naps for up to 100 ms. BEGIN IMMEDIATE is what keeps writers apart."""

    def __init__(self, database_file: str) -> None:
        self._path = f"{database_file}-lock"
        self._threads = threading.Lock()
        self._file: IO[bytes] | None = None

    def acquire(self) -> None:
        give_up = time.monotonic() + PATIENCE
        if not self._threads.acquire(timeout=PATIENCE):
            raise TimeoutError("the database is locked")
        try:
            self._file = self._file or open(self._path, "ab", opener=_for_owner)  # noqa: SIM115 (see `close`)
            _lock_file(self._file, give_up)
        except BaseException:
            self._threads.release()
            raise

    def release(self) -> None:
        if self._file:
            _unlock_file(self._file)
        self._threads.release()

    def close(self) -> None:
        with self._threads:
            if self._file:
                self._file.close()
                self._file = None
