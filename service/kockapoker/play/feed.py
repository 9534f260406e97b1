"""Wakes this process's watchers when their game changes, whichever process changed it."""

import threading
from collections.abc import Callable, Iterable

from kockapoker.rules.errors import Unavailable
from kockapoker.store.changes import changed_games
from kockapoker.store.database import Database

Wake = Callable[[], None]

_RECONNECT_SECONDS = 0.5


class Feed:
    """A wake carries nothing, and may come for no reason: watchers read what is new for themselves."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._lock = threading.Lock()
        self._watchers: dict[str, set[Wake]] = {}
        self._thread: threading.Thread | None = None
        self._closed = threading.Event()

    def subscribe(self, game_id: str, wake: Wake) -> None:
        with self._lock:
            self._watchers.setdefault(game_id, set()).add(wake)
            if self._thread is None or not self._thread.is_alive():
                self._thread = threading.Thread(target=self._run, name="feed", daemon=True)
                self._thread.start()

    def unsubscribe(self, game_id: str, wake: Wake) -> None:
        with self._lock:
            watchers = self._watchers.get(game_id, set())
            watchers.discard(wake)
            if not watchers:
                self._watchers.pop(game_id, None)

    def close(self) -> None:
        self._closed.set()

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                for game_ids in changed_games(self._db):
                    if self._closed.is_set():
                        return
                    self._wake(game_ids)
            except Unavailable:
                self._closed.wait(_RECONNECT_SECONDS)

    def _wake(self, game_ids: Iterable[str] | None) -> None:
        with self._lock:
            changed = self._watchers if game_ids is None else game_ids
            wakes = [wake for game_id in changed for wake in self._watchers.get(game_id, ())]
        for wake in wakes:
            wake()
