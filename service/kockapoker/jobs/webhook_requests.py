"""Signing and posting one webhook message, as the Standard Webhooks specification describes."""

import base64
import hmac
import time
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import urllib3
from urllib3 import BaseHTTPResponse, PoolManager, exceptions

from kockapoker.play import webhooks

_MAX_PAUSE_SECONDS = 3600


class Result(NamedTuple):
    """The receiver's status, if it responded, and the reason in words if the attempt failed."""

    status: int | None
    failure: str | None = None
    pause_seconds: float = 0


def post(connections: PoolManager, url: str, secret: str, message_id: str, body: bytes) -> Result:
    """Send a message. Only the response's head is read, so no body can turn a 2xx into a failure."""
    try:
        response = connections.request(
            "POST",
            url,
            body=body,
            headers=_headers(url) | _signature_headers(secret, message_id, body),
            timeout=urllib3.Timeout(total=webhooks.TIMEOUT_SECONDS),
            retries=False,
            preload_content=False,
            decode_content=False,
        )
    except exceptions.HTTPError as error:
        return Result(None, _in_words(error))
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


def _signature_headers(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    timestamp, key = str(int(time.time())), base64.b64decode(secret.removeprefix("whsec_"))
    signature = base64.b64encode(hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256"))
    return {
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{signature.decode()}",
    }


def _pause_seconds(response: BaseHTTPResponse) -> float:
    if response.status in (429, 503):
        with suppress(exceptions.InvalidHeader, ValueError, OverflowError):
            return min(urllib3.Retry().get_retry_after(response) or 0, _MAX_PAUSE_SECONDS)
    return 0


def _in_words(error: exceptions.HTTPError) -> str:
    """Describe an error without its own text, which may contain the URL, and so a secret."""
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
