"""Which app a key belongs to. Every request of an app asks, so a process remembers it for a moment."""

import time

from kockapoker.play.tokens import is_app_key, token_hash
from kockapoker.rules.errors import Unavailable
from kockapoker.store import apps
from kockapoker.store.apps import AppRecord
from kockapoker.store.db.database import Database

CACHE_SECONDS = 2.0


class AppKeys:
    def __init__(self, db: Database) -> None:
        self._db = db
        # By hash. It holds only keys that were valid, so it stays small.
        self._known: dict[str, tuple[AppRecord, float]] = {}

    def find_cached(self, token: str | None) -> AppRecord | None:
        """Without asking the database. It may have ended, so it grants no right."""
        known = self._known.get(token_hash(token)) if token and is_app_key(token) else None
        return known[0] if known else None

    def find(self, token: str | None, fresh: bool = False) -> AppRecord | None:
        if not (token and is_app_key(token)):
            return None
        hashed, asked_at = token_hash(token), time.monotonic()
        app, until = self._known.get(hashed, (None, 0.0))
        if asked_at < until and not fresh:
            return app
        try:
            app = apps.find_by_key(self._db, hashed)
        except Unavailable:
            if app is None or fresh:
                raise
            return app  # so that its scoring goes on; nothing else works now anyway
        if app:
            self._known[hashed] = app, asked_at + CACHE_SECONDS
        else:
            self._known.pop(hashed, None)
        return app
