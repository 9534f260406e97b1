"""The job that delivers webhook messages. Every server process runs one."""

import threading

from kockapoker.jobs.job import Job
from kockapoker.play.service import now
from kockapoker.store import outbox
from kockapoker.store.db.database import Database

_IDLE_POLL_SECONDS = 0.5  # This is how often to check whether any app has a webhook.


class WebhookSender(Job):
    def __init__(self, db: Database) -> None:
        super().__init__("webhook sender", _IDLE_POLL_SECONDS)
        self._db = db
        self._importing = threading.Lock()

    def work(self, stopping: threading.Event) -> None:
        if outbox.receivers(self._db, now()):
            with self._importing:  # aiohttp is slow to import, and most servers have no webhook.
                from kockapoker.jobs.webhook_delivery import deliver
            deliver(self._db, stopping)

    def stop(self) -> None:
        super().stop()
        with self._importing:  # A process that is forked during an import could never finish it.
            pass
