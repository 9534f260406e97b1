"""Looking up an app by its key. Every request of an app needs this, so each process caches it briefly."""

import time
from datetime import UTC, datetime

from kockapoker.play.tokens import Token, is_app_key
from kockapoker.rules.errors import Unavailable
from kockapoker.rules.times import format_timestamp
from kockapoker.store import apps
from kockapoker.store.apps import AppRecord
from kockapoker.store.db.database import Database

CACHE_SECONDS = 2.0


class AppKeys:
    def __init__(self, db: Database) -> None:
        self._db = db
        # The cache is keyed by hash. It holds only keys that were valid, so it stays small.
        self._cache: dict[str, tuple[AppRecord, float]] = {}

    def find_cached(self, token: Token | None) -> AppRecord | None:
        """Return the app from the cache only. The key may have been revoked, so grant no rights from this."""
        entry = self._cache.get(token.hash) if token else None
        return entry[0] if entry else None

    def find(self, token: Token | None, fresh: bool = False) -> AppRecord | None:
        if not (token and is_app_key(token.text)):
            return None
        hashed, checked_at = token.hash, time.monotonic()
        app, expires_at = self._cache.get(hashed, (None, 0.0))
        if checked_at < expires_at and not fresh:
            return app
        try:
            app = apps.find_by_key(self._db, hashed, format_timestamp(datetime.now(UTC)))
        except Unavailable:
            if app is None or fresh:
                raise
            # This keeps the app's scoring requests working. Its other requests need the database anyway.
            return app
        if app:
            self._cache[hashed] = app, checked_at + CACHE_SECONDS
        else:
            self._cache.pop(hashed, None)
        return app
