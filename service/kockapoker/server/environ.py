"""Converting an ASGI request into a WSGI environ."""

import sys
from collections.abc import Awaitable, Callable
from io import BytesIO
from typing import Any
from urllib.parse import unquote
from wsgiref.types import WSGIEnvironment

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]

# Underscores and hyphens are swapped, so that X_Forwarded_For cannot impersonate X-Forwarded-For.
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


def make_environ(scope: Message) -> WSGIEnvironment:
    environ = _CONSTANT.copy()
    environ["PATH_INFO"] = unquote(scope["raw_path"].decode("latin-1"), "latin-1")
    environ["QUERY_STRING"] = scope["query_string"].decode("latin-1")
    environ["REQUEST_METHOD"] = scope["method"]
    environ["REMOTE_ADDR"] = scope["client"][0]
    for name, value in scope["headers"]:
        key, text = _key(name), value.decode("latin-1")
        environ[key] = f"{environ[key]},{text}" if key in environ else text
    # No route or link depends on the host, and Flask would refuse an unusual one.
    environ["HTTP_HOST"] = "localhost"
    return environ


def _key(name: bytes) -> str:
    key = name.decode("latin-1").upper().translate(_SWAPPED)
    return key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"
