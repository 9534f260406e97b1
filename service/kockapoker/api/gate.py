"""The one layer that every request passes: sizes, rate limits, common headers, the log line and metrics."""

import random
import re
import time
from collections.abc import Iterable
from functools import lru_cache
from http import HTTPStatus
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication

from kockapoker.api.client_address import client_address
from kockapoker.api.context import CLIENT, REFUSAL, REUSABLE, ROUTE, Parts
from kockapoker.api.problems import problem_response
from kockapoker.api.request_log import RequestLog
from kockapoker.api.sizes import check_sizes
from kockapoker.api.watching import Watch
from kockapoker.rules.errors import ApiError
from kockapoker.settings import Settings

Environ = dict[str, Any]
Headers = list[tuple[bytes, bytes]]
Reply = tuple[int, Headers, bytes | Watch, str | None]  # the status, the headers, the body and the route

_COMMON: Headers = [
    (b"access-control-allow-origin", b"*"),
    (b"access-control-expose-headers", b"ETag, Location, Retry-After, Idempotency-Replayed, X-Request-Id"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]
_POLICY = (b"content-security-policy", b"default-src 'none'; frame-ancestors 'none'")
_PREFLIGHT: Headers = [
    (b"access-control-allow-methods", b"GET, POST, PATCH, DELETE"),
    (
        b"access-control-allow-headers",
        b"Authorization, Content-Type, Accept-Language, Idempotency-Key, If-Match, If-None-Match, "
        b"Last-Event-ID, X-Request-Id, *",
    ),
    (b"access-control-max-age", b"86400"),
    *_COMMON,
]
_PROBES = ("/healthz", "/readyz")  # a flood must not make a load balancer drop the instance
_REQUEST_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")
_MOST_REUSED = 20_000
_LONGEST_REUSED_QUERY = 200


class Gate:
    """WSGI middleware. A server that can wait without a thread calls `reply` instead."""

    def __init__(self, flask: WSGIApplication, settings: Settings, parts: Parts) -> None:
        self._flask = flask
        self._proxies = settings.proxies
        self._limits = parts.limits
        self._metrics = parts.metrics
        self.log = RequestLog() if settings.request_log else None
        self._reused: dict[str, Reply] = {}

    def __call__(self, environ: Environ, start_response: StartResponse) -> Iterable[bytes]:
        status, headers, body, _route = self.reply(environ)
        as_text = [(name.decode().title(), value.decode("latin-1")) for name, value in headers]
        start_response(f"{status} {HTTPStatus(status).phrase}", as_text)
        return [body] if isinstance(body, bytes) else body

    def reply_at_once(self, environ: Environ) -> Reply | None:
        """A reply if one can be had without blocking."""
        reused = None if self._limits.may_block else self._reused.get(_asked(environ))
        return reused and self._pass(environ, reused)

    def reply(self, environ: Environ) -> Reply:
        return self._pass(environ, self._reused.get(_asked(environ)))

    def _pass(self, environ: Environ, reused: Reply | None) -> Reply:
        started, method = time.perf_counter(), environ["REQUEST_METHOD"]
        peer, forwarded_for = environ.get("REMOTE_ADDR", ""), environ.get("HTTP_X_FORWARDED_FOR")
        client = environ[CLIENT] = client_address(peer, forwarded_for, self._proxies)
        try:
            if method == "OPTIONS" and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in environ:
                # Never refused: a browser could not show its page the reason.
                reply: Reply = (204, _PREFLIGHT, b"", None)
            else:
                if environ.get("PATH_INFO") not in _PROBES:
                    self._limits.spend("requests", client)
                check_sizes(environ)
                reply = reused or self._ask_flask(environ)
        except ApiError as refusal:
            reply = _call(problem_response(refusal, environ), environ)
        request_id = environ.get("HTTP_X_REQUEST_ID")
        if not (request_id and _REQUEST_ID.fullmatch(request_id)):
            request_id = random.getrandbits(64).to_bytes(8).hex()
        status, headers, body, route = reply
        seconds = time.perf_counter() - started
        if self.log:
            self.log.add(
                (time.time(), request_id, client, method, route, status, environ.get(REFUSAL), seconds)
            )
        if self._metrics:
            self._metrics.count(method, route, status, seconds)
        return status, [*headers, (b"x-request-id", request_id.encode())], body, route

    def _ask_flask(self, environ: Environ) -> Reply:
        reply = _call(self._flask, environ)
        if REUSABLE in environ and len(environ["QUERY_STRING"]) <= _LONGEST_REUSED_QUERY:
            if len(self._reused) >= _MOST_REUSED:
                self._reused = {}  # all 7,776 throws fit twice over, so this is rare
            status, headers, body, route = reply
            self._reused[_asked(environ)] = status, _shared(tuple(headers)), body, route
        return reply


def _asked(environ: Environ) -> str:
    """The path comes last, since it alone can hold a line break."""
    return f"{environ['REQUEST_METHOD']}\n{environ.get('QUERY_STRING', '')}\n{environ.get('PATH_INFO', '')}"


@lru_cache(maxsize=1024)
def _shared(headers: tuple[tuple[bytes, bytes], ...]) -> Headers:
    """Kept replies differ in little but their length, and one copy stays in the processor's cache."""
    return list(headers)


def _call(application: WSGIApplication, environ: Environ) -> Reply:
    started: list[Any] = []
    pieces: Any = application(environ, lambda *response: started.extend(response))  # type: ignore[arg-type]
    headers = [(name.lower().encode(), value.encode("latin-1")) for name, value in started[1]]
    if all(name != _POLICY[0] for name, _value in headers):
        headers.append(_POLICY)
    body = pieces
    if not isinstance(pieces, Watch):
        try:
            body = b"".join(pieces)
        finally:
            if hasattr(pieces, "close"):
                pieces.close()
    return int(started[0][:3]), headers + _COMMON, body, environ.get(ROUTE)
