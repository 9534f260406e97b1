"""Webhook delivery from the outbox. Every server process runs a sender.

Each attempt has its own thread, so a receiver that hangs delays only its own app's messages.
"""

import logging
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from sqlalchemy import Row
from urllib3 import PoolManager

from kockapoker.jobs.job import Job
from kockapoker.jobs.webhook_bodies import message_body
from kockapoker.jobs.webhook_requests import Result, post, signing_secrets
from kockapoker.play import webhooks
from kockapoker.play.service import now
from kockapoker.rules.errors import Unavailable
from kockapoker.rules.times import add_seconds
from kockapoker.store import outbox
from kockapoker.store.db.database import Database
from kockapoker.store.db.errors import Conflict
from kockapoker.store.outbox import Attempt, Clock

log = logging.getLogger(__name__)

_IDLE_POLL_SECONDS = 0.5  # This is how often to check whether any app has a webhook.
_ROUND_SECONDS = 0.05  # Each round records finished attempts and leases due messages in one transaction.
_EXPIRY_CHECK_SECONDS = 60
_MAX_CONCURRENT_ATTEMPTS = 32  # This limit is per app and per process.
_INTERNAL_FAILURE = Result(None, "the message could not be sent; the server's log has the cause")


class WebhookSender(Job):
    def __init__(self, db: Database) -> None:
        super().__init__("webhook sender", _IDLE_POLL_SECONDS)
        self._db = db

    def work(self, stopping: threading.Event) -> None:
        """Send messages for as long as any app has a webhook."""
        attempts, next_expiry_check = _Attempts(self._db), 0.0
        while not stopping.is_set():
            with suppress(Unavailable, Conflict):  # A later round records the finished attempts.
                receivers = outbox.receivers(self._db, now())
                if not (receivers or attempts.unrecorded.total()):
                    return
                if time.monotonic() >= next_expiry_check and not self._drop_expired():
                    next_expiry_check = time.monotonic() + _EXPIRY_CHECK_SECONDS
                attempts.exchange(receivers)
            stopping.wait(_ROUND_SECONDS)
        attempts.exchange([])  # Unfinished attempts become due again when their leases end.

    def _drop_expired(self) -> bool:
        """Drop a batch of expired messages, and return whether there were any."""
        dropped = outbox.drop_expired(self._db, _clock())
        for app_id, count in dropped.items():
            log.warning("%d webhook messages of app %s are given up after three days", count, app_id)
        return bool(dropped)


class _Attempts:
    """The attempts that this process has started, and not yet recorded."""

    def __init__(self, db: Database) -> None:
        self._db = db
        # The pool only starts a thread when none is idle, and each app's limit bounds their number.
        self._threads = ThreadPoolExecutor(sys.maxsize, "webhook")
        self.unrecorded: Counter[str] = Counter()  # This counts them by app.
        self._ended: list[Attempt] = []  # The attempts' threads append to this.
        self._connections: dict[str, PoolManager] = defaultdict(
            lambda: PoolManager(maxsize=_MAX_CONCURRENT_ATTEMPTS)
        )

    def exchange(self, receivers: Sequence[Row[Any]]) -> None:
        """Record the finished attempts, and start those for the messages that are due."""
        ended = self._ended[:]
        ended_by_app = Counter(attempt.message.app_id for attempt in ended)
        running = self.unrecorded - ended_by_app
        # A finished attempt may have had a later message parked behind it.
        ready = {app.id: app for app in receivers if app.has_due or app.id in ended_by_app}
        free = Counter(dict.fromkeys(ready, _MAX_CONCURRENT_ATTEMPTS)) - running
        if not (ended or free):
            return
        messages = outbox.settle_and_lease(self._db, ended, free, _clock())
        del self._ended[: len(ended)]
        self.unrecorded = running
        for message in messages:
            receiver = ready[message.app_id]
            try:
                # This reads the database, so it stays out of the threads, which outnumber the connections.
                body = message_body(self._db, message)
            except Unavailable:
                raise  # The remaining messages become due again when their leases end.
            except Exception:  # A damaged game must not stop the sender.
                log.exception("The webhook message of game %s could not be built", message.game_id)
                self._ended.append(_as_attempt(receiver, message, _INTERNAL_FAILURE))
            else:
                self._threads.submit(
                    self._attempt, self._connections[message.app_id], receiver, message, body
                )
            self.unrecorded[message.app_id] += 1

    def _attempt(self, connections: PoolManager, receiver: Row[Any], message: Row[Any], body: bytes) -> None:
        try:
            result = post(connections, receiver.webhook_url, signing_secrets(receiver), message.id, body)
        except Exception:  # Otherwise the app would lose one of its concurrent attempts for good.
            log.exception("The webhook message of game %s could not be sent", message.game_id)
            result = _INTERNAL_FAILURE
        self._ended.append(_as_attempt(receiver, message, result))


def _clock() -> Clock:
    moment = now()
    return Clock(
        moment, add_seconds(moment, webhooks.LEASE_SECONDS), add_seconds(moment, -webhooks.EXPIRY_SECONDS)
    )


def _as_attempt(receiver: Row[Any], message: Row[Any], result: Result) -> Attempt:
    url = receiver.webhook_url
    if result.failure is None:
        return Attempt(message, url)
    if result.status == 410:
        log.warning("The webhook of app %s gave 410 Gone, and is turned off", receiver.id)
        # The retry only happens if the app has been given another URL in the meantime.
        return Attempt(message, url, "status 410, so the webhook was turned off", now(), is_gone=True)
    paused_until = add_seconds(now(), result.pause_seconds) if result.pause_seconds else None
    return Attempt(message, url, result.failure, webhooks.retry_at(message.attempts + 1, now()), paused_until)
