"""Middleware that adds the CORS, security, caching and X-Request-Id headers to responses."""

from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from kockapoker.http.request_info import request_info

_COMMON = [
    ("Access-Control-Allow-Origin", "*"),
    (
        "Access-Control-Expose-Headers",
        "ETag, Location, Retry-After, Idempotency-Replayed, X-Request-Id, "
        "RateLimit-Limit, RateLimit-Remaining, RateLimit-Reset, Content-Disposition, Allow, WWW-Authenticate",
    ),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "no-referrer"),
]
_WITH_POLICY = [("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'"), *_COMMON]
_NO_STORE = [("Cache-Control", "no-store")]  # The default for a response that does not say
_PREFLIGHT = [
    ("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE"),
    (
        "Access-Control-Allow-Headers",
        "Authorization, Content-Type, Accept-Language, Idempotency-Key, If-Match, If-None-Match, "
        "Last-Event-ID, X-Request-Id, *",
    ),
    ("Access-Control-Max-Age", "86400"),
]


def with_common_headers(app: WSGIApplication) -> WSGIApplication:
    def middleware(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start(status: str, headers: list[tuple[str, str]], *rest: Any) -> Any:
            common = _COMMON if "Content-Security-Policy" in dict(headers) else _WITH_POLICY
            request_id = ("X-Request-Id", request_info(environ).id)
            caching = [] if find_header(headers, "cache-control") else _NO_STORE
            return start_response(status, [*headers, *caching, *common, request_id], *rest)

        if environ["REQUEST_METHOD"] == "OPTIONS" and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in environ:
            # A preflight is never refused, because a browser would not show the reason to its page.
            start("204 No Content", _PREFLIGHT)
            return []
        return app(environ, start)

    return middleware


def find_header(headers: list[tuple[str, str]], lowercase_name: str) -> str:
    """Return the value of a response header, or an empty string."""
    for name, value in headers:
        if name.lower() == lowercase_name:
            return value
    return ""
