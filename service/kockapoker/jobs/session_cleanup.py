"""Deleting sessions some time after they have expired."""

import threading

from kockapoker.jobs.job import Job
from kockapoker.play.service import now
from kockapoker.rules.times import add_seconds
from kockapoker.store import sessions
from kockapoker.store.db.database import Database

_INTERVAL_SECONDS = 60
_KEPT_SECONDS = 86400  # For this long, a client is told that its session has expired.


class SessionCleanup(Job):
    def __init__(self, db: Database) -> None:
        super().__init__("session cleanup", _INTERVAL_SECONDS)
        self._db = db

    def work(self, stopping: threading.Event) -> None:
        while not stopping.is_set() and sessions.delete_expired(self._db, add_seconds(now(), -_KEPT_SECONDS)):
            pass
