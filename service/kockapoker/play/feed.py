"""The change feed, which wakes this process's watchers when any process changes their topic.

A topic is the id of a game or of a player. A player's topic changes whenever a game changes and it is then
that player's turn.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import Any

from kockapoker.rules.errors import Unavailable
from kockapoker.store.changes import Listener
from kockapoker.store.db.database import Database

log = logging.getLogger(__name__)

# A topic's watchers are woken with the same empty dict, in which they can share what they read next.
Shared = dict[int, Any]
Wake = Callable[[Shared], None]

_RECONNECT_SECONDS = 0.5
_LINGER_SECONDS = 1  # A long-polling client usually reconnects within this time.


class Feed:
    """Subscriptions to topics. A wake-up has no data and may be spurious, so watchers read the changes."""

    def __init__(self, db: Database, direct: Database | None = None) -> None:
        self._lock = threading.Lock()
        self._watchers: dict[str, set[Wake]] = {}
        self._listener = Listener(db, direct, self._watchers.keys())
        self._thread: threading.Thread | None = None
        self._linger_until = 0.0
        self._closed = threading.Event()

    def subscribe(self, topic: str, wake: Wake) -> None:
        with self._lock:
            self._watchers.setdefault(topic, set()).add(wake)
            if self._thread is None or not self._thread.is_alive():
                self._thread = threading.Thread(target=self._run, name="feed", daemon=True)
                self._thread.start()

    def unsubscribe(self, topic: str, wake: Wake) -> None:
        with self._lock:
            watchers = self._watchers.get(topic, set())
            watchers.discard(wake)
            if not watchers:
                self._watchers.pop(topic, None)
            self._linger_until = time.monotonic() + _LINGER_SECONDS

    def close(self) -> None:
        self._closed.set()

    def _run(self) -> None:
        while self._is_needed():
            try:
                with closing(self._listener.changes()) as changes:
                    for topics in changes:
                        if not self._is_needed():
                            return
                        self._wake(topics)
            except Exception as error:
                if not isinstance(error, Unavailable):
                    log.exception("The feed could not read the changes")
                self._closed.wait(_RECONNECT_SECONDS)

    def _is_needed(self) -> bool:
        """Return whether this thread should go on.

        It ends when idle, and the next watcher starts a new one.
        """
        with self._lock:
            if self._closed.is_set() or not (self._watchers or time.monotonic() < self._linger_until):
                self._thread = None
            return self._thread is threading.current_thread()

    def _wake(self, topics: Iterable[str] | None) -> None:
        with self._lock:
            changed = self._watchers if topics is None else topics
            groups = [list(self._watchers[topic]) for topic in changed if topic in self._watchers]
        for wakes in groups:
            shared: Shared = {}
            for wake in wakes:
                wake(shared)
