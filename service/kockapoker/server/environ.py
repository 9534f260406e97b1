"""An ASGI request as a WSGI environ."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from typing import Any
from urllib.parse import unquote
from wsgiref.types import WSGIEnvironment

from kockapoker.api.middleware.size_limits import LARGEST_BODY, declared_length

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]

_BODY_SECONDS = 30
_DRAIN_SECONDS = 10
_DRAIN_PAUSE_SECONDS = 1
# Underscores and hyphens change places, so that X_Forwarded_For cannot pass for X-Forwarded-For.
_SWAPPED = str.maketrans("-_", "_-")

_CONSTANT: WSGIEnvironment = {
    "SCRIPT_NAME": "",
    "SERVER_NAME": "localhost",
    "SERVER_PORT": "80",
    "SERVER_PROTOCOL": "HTTP/1.1",
    "wsgi.url_scheme": "http",
    "wsgi.input": BytesIO(),
    "wsgi.errors": sys.stderr,
}


class _BrokenBody(BytesIO):
    def read(self, size: int | None = -1) -> bytes:
        raise OSError("the body did not arrive whole")


def make_environ(scope: Message) -> WSGIEnvironment:
    environ = _CONSTANT.copy()
    environ["PATH_INFO"] = unquote(scope["raw_path"].decode("latin-1"), "latin-1")
    environ["QUERY_STRING"] = scope["query_string"].decode("latin-1")
    environ["REQUEST_METHOD"] = scope["method"]
    environ["REMOTE_ADDR"] = scope["client"][0]
    for name, value in scope["headers"]:
        key, text = _key(name), value.decode("latin-1")
        environ[key] = f"{environ[key]},{text}" if key in environ else text
    environ["HTTP_HOST"] = "localhost"  # no route or link depends on it, and Flask would refuse an odd one
    return environ


@lru_cache(maxsize=128)
def _key(name: bytes) -> str:
    key = name.decode("latin-1").upper().translate(_SWAPPED)
    return key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"


async def read_body(environ: WSGIEnvironment, receive: Receive) -> BytesIO:
    """Keeps no more than it takes to refuse the body."""
    declared, body, more = declared_length(environ), bytearray(), True
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            while more and max(declared, len(body)) <= LARGEST_BODY:
                message = await receive()
                if message["type"] != "http.request":
                    return _BrokenBody()
                body += message.get("body", b"")
                more = message.get("more_body", False)
    except TimeoutError:
        return _BrokenBody()
    if more and (body or "HTTP_EXPECT" not in environ):  # else the client waits to be asked
        await _drain(receive)
    return BytesIO(body)


async def _drain(receive: Receive) -> None:
    """A client that is still sending sees a broken connection instead of the error, so let it finish."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_DRAIN_SECONDS):
            while (await asyncio.wait_for(receive(), _DRAIN_PAUSE_SECONDS)).get("more_body"):
                pass
