"""In-memory storage for a worker's rate limit counters.

The library's MemoryStorage is unbounded, and under load it starts a thread every 10 ms that scans all keys.
"""

import threading
import time

from limits.storage import Storage

_NONE = (0, 0.0)


class BoundedStorage(Storage):
    """Two generations of at most `max_keys` keys each. The older is dropped when the newer is full."""

    STORAGE_SCHEME = None

    def __init__(self, max_keys: int = 100_000) -> None:
        super().__init__()
        self._max_keys = max_keys
        self._newer: dict[str, tuple[int, float]] = {}  # Each value is a count and the end of its window.
        self._older: dict[str, tuple[int, float]] = {}
        self._lock = threading.Lock()

    @property
    def base_exceptions(self) -> tuple[type[Exception], ...]:
        return ()

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        now = time.time()
        with self._lock:
            count, ends = self._window(key)
            if ends <= now:
                count, ends = 0, now + expiry
            if len(self._newer) >= self._max_keys:
                self._older, self._newer = self._newer, {}
            self._newer[key] = count + amount, ends
        return count + amount

    def get(self, key: str) -> int:
        count, ends = self._window(key)
        return count if ends > time.time() else 0

    def get_expiry(self, key: str) -> float:
        return self._window(key)[1]

    def check(self) -> bool:
        return True

    def reset(self) -> None:
        self._older, self._newer = {}, {}

    def clear(self, key: str) -> None:
        self._newer[key] = _NONE

    def _window(self, key: str) -> tuple[int, float]:
        return self._newer.get(key) or self._older.get(key, _NONE)
