"""Webhook delivery, following the Standard Webhooks specification. Every server process runs a sender.

The sender has its own thread and event loop, so a receiver that hangs ties up only a socket.
"""

import asyncio
import base64
import hmac
import logging
import threading
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import orjson
from sqlalchemy import Row

from kockapoker.api.serializers import serialize_summary
from kockapoker.jobs.job import Job
from kockapoker.play import webhooks
from kockapoker.play.service import now
from kockapoker.rules.errors import Unavailable
from kockapoker.rules.times import add_seconds
from kockapoker.store import apps, outbox
from kockapoker.store.db.database import Database
from kockapoker.store.db.errors import Conflict
from kockapoker.store.documents import load_snapshot
from kockapoker.store.outbox import Attempt

if TYPE_CHECKING:
    from aiohttp import ClientSession

log = logging.getLogger(__name__)

_IDLE_POLL_SECONDS = 0.5  # This is how often to check whether any app has a webhook.
_ROUND_SECONDS = 0.05  # Each round records finished attempts and leases due messages in one transaction.
_MAX_CONCURRENT_ATTEMPTS = 32  # This limit is per app and per process.


class WebhookSender(Job):
    def __init__(self, db: Database) -> None:
        super().__init__("webhook sender", _IDLE_POLL_SECONDS)
        self._db = db

    def work(self, stopping: threading.Event) -> None:
        if outbox.receivers(self._db, now()):
            asyncio.run(self._send_while_needed(stopping))

    async def _send_while_needed(self, stopping: threading.Event) -> None:
        import aiohttp  # It is slow to import, and most servers have no webhook.

        sending: dict[asyncio.Task[Attempt], str] = {}  # This maps each task to its app's id.
        async with aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=2),
            timeout=aiohttp.ClientTimeout(total=webhooks.TIMEOUT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"Content-Type": "application/json", "User-Agent": "kockapoker"},
        ) as session:
            while not stopping.is_set():
                with suppress(Unavailable, Conflict):  # A later round records the finished attempts.
                    receivers = outbox.receivers(self._db, now())
                    if not (receivers or sending):
                        return
                    for receiver, message in self._exchange(sending, receivers):
                        sending[asyncio.create_task(_attempt(session, receiver, message))] = receiver.id
                await asyncio.sleep(_ROUND_SECONDS)
            self._exchange(sending, [])  # Unfinished attempts become due again when their leases end.
            for task in sending:
                task.cancel()

    def _exchange(
        self, sending: dict["asyncio.Task[Attempt]", str], receivers: Sequence[Row[Any]]
    ) -> list[tuple[Row[Any], Row[Any]]]:
        """Record and remove the finished tasks in `sending`.

        Return the next messages with their receivers.
        """
        ended = [task for task in sending if task.done()]
        busy = Counter(app_id for task, app_id in sending.items() if not task.done())
        # A finished attempt may have had a later message parked behind it.
        ready = {app.id: app for app in receivers if app.has_due or app.id in map(sending.get, ended)}
        wanted = {
            app_id: _MAX_CONCURRENT_ATTEMPTS - busy[app_id]
            for app_id in ready
            if busy[app_id] < _MAX_CONCURRENT_ATTEMPTS
        }
        if not (ended or wanted):
            return []
        attempts, moment = [task.result() for task in ended], now()
        messages = outbox.settle_and_lease(
            self._db, attempts, wanted, moment, add_seconds(moment, webhooks.LEASE_SECONDS)
        )
        for task in ended:
            del sending[task]
        return [(ready[message.app_id], message) for message in messages]


async def _attempt(session: "ClientSession", receiver: Row[Any], message: Row[Any]) -> Attempt:
    url = receiver.webhook_url
    try:
        body = _body(message)
        headers = _signature_headers(receiver.webhook_secret, message.id, body)
        async with session.post(url, data=body, headers=headers, allow_redirects=False) as response:
            status = response.status
        if 200 <= status < 300:
            return Attempt(message, url)
        if status == 410:
            log.warning("The webhook of app %s gave 410 Gone, and is turned off", receiver.id)
            # The retry only happens if the app has been given another URL in the meantime.
            return Attempt(message, url, "status 410, so the webhook was turned off", now(), is_gone=True)
        failure = f"status {status}"
    except TimeoutError:
        failure = f"no response within {webhooks.TIMEOUT_SECONDS} s"
    except OSError as error:
        failure = f"no connection: {error.strerror or type(error).__name__}"
    # Report only its type, because its text may contain the URL, which may be secret.
    except Exception as error:
        failure = type(error).__name__
    retry_at = webhooks.retry_at(message.attempts + 1, message.queued_at, now())
    if retry_at is None:
        log.warning("A webhook of app %s is given up after three days: %s", receiver.id, failure)
    return Attempt(message, url, failure, retry_at)


def _body(message: Row[Any]) -> bytes:
    game = load_snapshot(message.state, message.current_state)
    summary = serialize_summary(game) | apps.read_app_fields(message)._asdict()
    return orjson.dumps({"type": message.type, "timestamp": message.queued_at, "data": {"game": summary}})


def _signature_headers(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    timestamp, key = str(int(time.time())), base64.b64decode(secret.removeprefix("whsec_"))
    signature = base64.b64encode(hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256"))
    return {
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{signature.decode()}",
    }
