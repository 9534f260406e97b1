"""Regular checkpoints, which take erased and replaced names out of SQLite's files.

`secure_delete` overwrites a name in the new version of its page. The old versions stay in the database file
until a checkpoint, and in the log until it is truncated. A timer covers every change by every process.
"""

import threading
from contextlib import suppress

from kockapoker.jobs.job import Job
from kockapoker.rules.errors import Unavailable
from kockapoker.store import write_ahead_log
from kockapoker.store.db.database import Database

_INTERVAL_SECONDS = 20
_RETRY_SECONDS = 1


class Checkpoint(Job):
    def __init__(self, db: Database) -> None:
        super().__init__("checkpoint", _INTERVAL_SECONDS)
        self._db = db

    def work(self, stopping: threading.Event) -> None:
        while not (write_ahead_log.truncate(self._db) or stopping.wait(_RETRY_SECONDS)):
            pass

    def stop(self) -> None:
        super().stop()
        # Only the last connection to close removes the log, and workers that stop together may all leave it.
        with suppress(Unavailable):
            write_ahead_log.truncate(self._db)
