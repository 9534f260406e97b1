"""Webhook delivery from the outbox.

All attempts run on one event loop, so a receiver that hangs ties up only sockets.
"""

import asyncio
import logging
import threading
import time
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress

from aiohttp import ClientSession

from kockapoker.jobs.webhook_bodies import message_body
from kockapoker.jobs.webhook_requests import Result, post, run_with_client, signing_secrets
from kockapoker.play import webhooks
from kockapoker.play.service import now
from kockapoker.rules.errors import Unavailable
from kockapoker.rules.times import add_seconds
from kockapoker.store import outbox
from kockapoker.store.db.database import Database
from kockapoker.store.db.errors import Conflict
from kockapoker.store.outbox import Attempt, Clock, DueMessage, Receiver

log = logging.getLogger(__name__)

_ROUND_SECONDS = 0.05  # Each round records finished attempts and leases due messages in one transaction.
_EXPIRY_CHECK_SECONDS = 60
# These limit a process's concurrent attempts. See `_Delivery._allowances`.
_MAX_ATTEMPTS_PER_APP, _SHARED_ATTEMPTS = 32, 256
_INTERNAL_FAILURE = Result(None, "the message could not be sent; the server's log has the cause")


def deliver(db: Database, stopping: threading.Event) -> None:
    """Send messages for as long as any app has a webhook."""
    run_with_client(lambda client: _Delivery(db, client).run(stopping))


class _Delivery:
    def __init__(self, db: Database, client: ClientSession) -> None:
        self._db, self._client = db, client
        self._running: dict[asyncio.Task[None], str] = {}  # The values are the apps' ids.
        self._ended: list[Attempt] = []  # These have not been recorded yet.

    async def run(self, stopping: threading.Event) -> None:
        next_expiry_check = 0.0
        try:
            while not stopping.is_set():
                with suppress(Unavailable, Conflict):  # A later round records the finished attempts.
                    receivers = outbox.receivers(self._db, now())
                    if not (receivers or self._running or self._ended):
                        return
                    if time.monotonic() >= next_expiry_check and not self._drop_expired():
                        next_expiry_check = time.monotonic() + _EXPIRY_CHECK_SECONDS
                    self._exchange(receivers)
                await asyncio.sleep(_ROUND_SECONDS)
            self._exchange([])
        finally:
            for task in self._running:  # Their messages become due again when their leases end.
                task.cancel()

    def _drop_expired(self) -> bool:
        """Drop a batch of expired messages, and return whether there were any."""
        dropped = outbox.drop_expired(self._db, _clock())
        for app_id, count in dropped.items():
            log.warning("%d webhook messages of app %s are given up after three days", count, app_id)
        return bool(dropped)

    def _exchange(self, receivers: Sequence[Receiver]) -> None:
        """Record the finished attempts, and start those for the messages that are due."""
        self._running = {task: app_id for task, app_id in self._running.items() if not task.done()}
        # A finished attempt may have had a later message parked behind it.
        with_ended = {attempt.message.app_id for attempt in self._ended}
        ready = {app.id: app for app in receivers if app.has_due or app.id in with_ended}
        wanted = self._allowances(ready)
        if not (self._ended or wanted):
            return
        messages = outbox.settle_and_lease(self._db, self._ended, wanted, _clock())
        self._ended.clear()
        for message in messages:
            receiver = ready[message.app_id]
            try:
                body = message_body(self._db, message)
            except Unavailable:
                raise  # The remaining messages become due again when their leases end.
            except Exception:  # A damaged game must not stop the sender.
                log.exception("The webhook message of game %s could not be built", message.game_id)
                self._ended.append(_as_attempt(receiver, message, _INTERNAL_FAILURE))
            else:
                self._running[asyncio.create_task(self._attempt(receiver, message, body))] = receiver.id

    def _allowances(self, app_ids: Collection[str]) -> dict[str, int]:
        """Return how many attempts each app may start, leaving out those that may start none.

        Receivers that hang must not use up the process's sockets, or starve the others. So beyond its part of
        the shared attempts, an app gets one if it has none, or two for each message that it just confirmed.
        """
        running = Counter(self._running.values())
        confirmed = Counter(attempt.message.app_id for attempt in self._ended if not attempt.failure)
        share = (_SHARED_ATTEMPTS - running.total()) // max(len(app_ids), 1)
        allowances = {
            app: min(max(share, 1 - running[app], 2 * confirmed[app]), _MAX_ATTEMPTS_PER_APP - running[app])
            for app in app_ids
        }
        return {app: allowance for app, allowance in allowances.items() if allowance > 0}

    async def _attempt(self, receiver: Receiver, message: DueMessage, body: bytes) -> None:
        try:
            secrets = signing_secrets(receiver)
            result = await post(self._client, receiver.webhook_url, secrets, message.id, body)
        except Exception:  # Otherwise the message would be retried with no backoff.
            log.exception("The webhook message of game %s could not be sent", message.game_id)
            result = _INTERNAL_FAILURE
        self._ended.append(_as_attempt(receiver, message, result))


def _clock() -> Clock:
    moment = now()
    return Clock(
        moment, add_seconds(moment, webhooks.LEASE_SECONDS), add_seconds(moment, -webhooks.EXPIRY_SECONDS)
    )


def _as_attempt(receiver: Receiver, message: DueMessage, result: Result) -> Attempt:
    url = receiver.webhook_url
    if result.failure is None:
        return Attempt(message, url)
    if result.status == 410:
        log.warning("The webhook of app %s gave 410 Gone, and is turned off", receiver.id)
        # The retry only happens if the app has been given another URL in the meantime.
        return Attempt(message, url, "status 410, so the webhook was turned off", now(), is_gone=True)
    paused_until = add_seconds(now(), result.pause_seconds) if result.pause_seconds else None
    return Attempt(message, url, result.failure, webhooks.retry_at(message.attempts + 1, now()), paused_until)
