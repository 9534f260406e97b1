"""An ASGI request as the WSGI environ that the application reads."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from typing import Any
from urllib.parse import unquote_to_bytes

from kockapoker.api.context import BODY
from kockapoker.api.gate import Environ
from kockapoker.api.sizes import HEADER_BYTES, LARGEST_BODY, declared_length

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

_BODY_SECONDS = 30
_DRAIN_SECONDS = 10
_DRAIN_PAUSE_SECONDS = 1

_CONSTANT: Environ = {
    "SCRIPT_NAME": "",
    "SERVER_NAME": "localhost",
    "SERVER_PORT": "80",
    "SERVER_PROTOCOL": "HTTP/1.1",
    "wsgi.url_scheme": "http",
    "wsgi.input": BytesIO(),  # the body is in BODY
    "wsgi.errors": sys.stderr,
    BODY: b"",
}


def make_environ(scope: Message) -> Environ:
    environ = _CONSTANT.copy()
    path = scope["raw_path"]
    environ["PATH_INFO"] = (unquote_to_bytes(path) if b"%" in path else path).decode("latin-1")
    environ["QUERY_STRING"] = scope["query_string"].decode("latin-1")
    environ["REQUEST_METHOD"] = scope["method"]
    environ["REMOTE_ADDR"] = scope["client"][0]
    size = 0
    for name, value in scope["headers"]:
        size += len(name) + len(value)
        key, text = _key(name) if len(name) < 64 else "", value.decode("latin-1")
        environ[key] = f"{environ[key]},{text}" if key in environ else text
    environ[HEADER_BYTES] = size
    return environ


@lru_cache(maxsize=256)
def _key(name: bytes) -> str:
    """Names with an underscore are set aside: X_Forwarded_For must not pass for X-Forwarded-For."""
    if b"_" in name:
        return ""
    key = name.decode("latin-1").upper().replace("-", "_")
    return key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"


def has_body(environ: Environ) -> bool:
    return environ.get("CONTENT_LENGTH", "0") != "0" or "HTTP_TRANSFER_ENCODING" in environ


async def read_body(environ: Environ, receive: Receive) -> bytes | None:
    """Keeps no more than it takes to refuse the body. None if it never arrived whole."""
    declared, body, more = declared_length(environ), bytearray(), True
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            while more and max(declared, len(body)) <= LARGEST_BODY:
                message = await receive()
                if message["type"] != "http.request":
                    return None
                body += message.get("body", b"")
                more = message.get("more_body", False)
    except TimeoutError:
        return None
    if more and (body or "HTTP_EXPECT" not in environ):  # else the client waits to be asked
        await _drain(receive)
    return bytes(body) if more or len(body) >= declared else None


async def _drain(receive: Receive) -> None:
    """A client that is still sending sees a broken connection instead of the refusal, so let it finish."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_DRAIN_SECONDS):
            while (await asyncio.wait_for(receive(), _DRAIN_PAUSE_SECONDS)).get("more_body"):
                pass
