"""Signing and posting one webhook message, as the Standard Webhooks specification describes."""

import asyncio
import base64
import hmac
import math
import os
import re
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote, unquote_to_bytes, urlsplit

import aiohttp
from sqlalchemy import Row
from werkzeug.http import parse_date
from yarl import URL

from kockapoker.play import webhooks
from kockapoker.play.service import now
from kockapoker.store.outbox import Receiver

T = TypeVar("T")

_MAX_PAUSE_SECONDS = 3600
_MAX_HEADER_BYTES = 65536
_KEEPALIVE_SECONDS = 1  # Some servers close an idle connection after 2 s, which would fail an attempt.
_LOOKUP_THREADS = 8  # The system's resolver blocks.


class Result(NamedTuple):
    """The receiver's status, if it responded, and the reason in words if the attempt failed."""

    status: int | None
    failure: str | None = None
    pause_seconds: float = 0
    exact_error: str | None = None  # This may contain the URL, and so a secret. It is never stored or logged.


def signing_secrets(app: Receiver | Row[Any]) -> list[str]:
    """Return the app's webhook secret, and its previous one during an overlap."""
    is_in_overlap = (app.old_webhook_secret_until or "") > now()
    return [app.webhook_secret, app.old_webhook_secret] if is_in_overlap else [app.webhook_secret]


def run_with_client(use: Callable[[aiohttp.ClientSession], Awaitable[T]]) -> T:
    """Run a coroutine function on a new event loop, and pass it a client for `post`."""

    async def run() -> T:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_LOOKUP_THREADS, "webhook lookup"))
        async with _new_client() as client:
            return await use(client)

    # The server's default is uvloop, which looks up only two host names at a time.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        return runner.run(run())


async def post(
    client: aiohttp.ClientSession, url: str, secrets: Sequence[str], message_id: str, body: bytes
) -> Result:
    """Send a message. Only the response's head is awaited, so a slow or endless body costs nothing."""
    headers = _login_header(url) | _signature_headers(secrets, message_id, body)
    try:
        async with client.post(_target(url), data=body, headers=headers, allow_redirects=False) as response:
            status = response.status
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        return Result(None, _in_words(error), exact_error=str(error))
    if 200 <= status < 300:
        return Result(status)
    pause = _pause_seconds(response.headers.get("Retry-After", "")) if status in (429, 503) else 0
    return Result(status, f"status {status}", pause)


def _new_client() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        # A shared limit on connections would let one app's receiver block the others.
        connector=aiohttp.TCPConnector(
            limit=0, keepalive_timeout=_KEEPALIVE_SECONDS, resolver=aiohttp.ThreadedResolver()
        ),
        timeout=aiohttp.ClientTimeout(total=webhooks.TIMEOUT_SECONDS, ceil_threshold=math.inf),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={
            "Content-Type": "application/json",
            "User-Agent": "kockapoker",
            "Accept-Encoding": "identity",
        },
        auto_decompress=False,
        max_line_size=_MAX_HEADER_BYTES,
        max_field_size=_MAX_HEADER_BYTES,
    )


@lru_cache(maxsize=1000)
def _target(url: str) -> URL:
    """Return the URL without its login, and with its host in IDNA.

    Its escapes are kept, since the receiver may have signed them. yarl would decode some.
    """
    parts = urlsplit(url)
    rest = URL.build(path=_escape(parts.path), query_string=_escape(parts.query), encoded=True)
    return URL(url).origin().join(rest)


def _escape(text: str) -> str:
    return quote(re.sub("%(?![0-9A-Fa-f]{2})", "%25", text), safe="%/?:@!$&'()*+,;=")


def _login_header(url: str) -> dict[str, str]:
    parts = urlsplit(url)
    if parts.username is None:
        return {}
    login = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
    return {"Authorization": f"Basic {base64.b64encode(login).decode()}"}


def _signature_headers(secrets: Sequence[str], message_id: str, body: bytes) -> dict[str, str]:
    timestamp = str(int(time.time()))
    signed = f"{message_id}.{timestamp}.".encode() + body
    keys = (base64.b64decode(secret.removeprefix("whsec_")) for secret in secrets)
    signatures = (base64.b64encode(hmac.digest(key, signed, "sha256")).decode() for key in keys)
    return {
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": " ".join(f"v1,{signature}" for signature in signatures),
    }


def _pause_seconds(retry_after: str) -> float:
    if retry_after.strip().isdecimal():
        seconds = float(retry_after)
    else:
        seconds = until.timestamp() - time.time() if (until := parse_date(retry_after)) else 0
    return min(max(seconds, 0), _MAX_PAUSE_SECONDS)


def _in_words(error: Exception) -> str:
    match error:
        case TimeoutError():
            return f"no response within {webhooks.TIMEOUT_SECONDS} s"
        case aiohttp.ClientSSLError():
            return f"no secure connection: {error.__cause__}"
        case aiohttp.ClientConnectorDNSError():
            return f"no connection: {error.strerror}"
        case aiohttp.ClientConnectorError():
            return f"no connection: {os.strerror(error.errno)}" if error.errno else "no connection"
        case ValueError():
            return "the URL's host name is not valid"
        case _:
            return "the connection was closed, or the response was not valid HTTP"
