"""Signing and posting one webhook message, as the Standard Webhooks specification describes.

aiohttp would be cheaper than urllib3, but it fails on a 204 with a body, which has to count as a success.
"""

import base64
import hmac
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

import urllib3
from sqlalchemy import Row
from urllib3 import BaseHTTPResponse, PoolManager, exceptions

from kockapoker.play import webhooks
from kockapoker.play.service import now

_MAX_PAUSE_SECONDS = 3600


class Result(NamedTuple):
    """The receiver's status, if it responded, and the reason in words if the attempt failed."""

    status: int | None
    failure: str | None = None
    pause_seconds: float = 0
    exact_error: str | None = None  # This may contain the URL, and so a secret. It is never stored or logged.


def signing_secrets(app: Row[Any]) -> list[str]:
    """Return the app's webhook secret, and its previous one during an overlap."""
    is_in_overlap = (app.old_webhook_secret_until or "") > now()
    return [app.webhook_secret, app.old_webhook_secret] if is_in_overlap else [app.webhook_secret]


def post(connections: PoolManager, url: str, secrets: Sequence[str], message_id: str, body: bytes) -> Result:
    """Send a message. Only the response's head is read, so no body can turn a 2xx into a failure."""
    try:
        response = connections.request(
            "POST",
            url,
            body=body,
            headers=_headers(url) | _signature_headers(secrets, message_id, body),
            timeout=urllib3.Timeout(total=webhooks.TIMEOUT_SECONDS),
            retries=False,
            preload_content=False,
            decode_content=False,
        )
    except exceptions.HTTPError as error:
        return Result(None, _in_words(error), exact_error=str(error))
    if response.length_remaining == 0:
        response.drain_conn()  # This lets the next message use the connection.
    else:
        response.close()
    response.release_conn()
    if 200 <= response.status < 300:
        return Result(response.status)
    return Result(response.status, f"status {response.status}", _pause_seconds(response))


def _headers(url: str) -> dict[str, str]:
    parts = urlsplit(url)
    login = unquote(f"{parts.username}:{parts.password or ''}") if "@" in parts.netloc else None
    headers = urllib3.make_headers(user_agent="kockapoker", basic_auth=login, basic_auth_encoding="utf-8")
    return headers | {"Content-Type": "application/json"}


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


def _pause_seconds(response: BaseHTTPResponse) -> float:
    if response.status in (429, 503):
        with suppress(exceptions.InvalidHeader, ValueError, OverflowError):
            return min(urllib3.Retry().get_retry_after(response) or 0, _MAX_PAUSE_SECONDS)
    return 0


def _in_words(error: exceptions.HTTPError) -> str:
    match error:
        case exceptions.NewConnectionError(__cause__=OSError(strerror=cause)):
            return f"no connection: {cause}"
        case exceptions.TimeoutError():
            return f"no response within {webhooks.TIMEOUT_SECONDS} s"
        case exceptions.SSLError():
            return f"no secure connection: {error}"
        case exceptions.LocationValueError():
            return "the URL's host name is not valid"
        case _:
            return "the connection was closed, or the response was not valid HTTP"
