"""Per-request data that the middleware and the views share, under one key of the WSGI environ."""

import random
import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from kockapoker.http.client_address import address_of
from kockapoker.play.callers import Caller
from kockapoker.play.service import Service
from kockapoker.play.tokens import Token

_KEY, _TOKEN_KEY = "kockapoker.request", "kockapoker.token"
_REQUEST_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")


class RateLimitUsage(NamedTuple):
    """The state of one of the caller's rate limits after this request."""

    remaining: int
    limit: int
    resets_at: float
    key: str
    window_seconds: int


@dataclass(slots=True)
class RequestInfo:
    id: str
    client_address: str
    method: str
    caller: Caller
    body: bytes = b""
    json: dict[str, Any] | None = None
    route: str | None = None  # The URL rule is kept instead of the path, since it contains no id.
    error_code: str | None = None
    rate_limit_usage: list[RateLimitUsage] = field(default_factory=list)
    cacheable: bool = False  # A view sets this if the same path and query always get the same response.

    @property
    def limit_key_and_factor(self) -> tuple[str, int]:
        """The key that rate and stream limits count by, and the multiplier for its limits."""
        app = self.caller.app
        return (f"app {app.id}", app.limit_factor) if app else (self.client_address, 1)


# An observer gets the request, the status and the seconds until the response started.
Observer = Callable[[RequestInfo, int, float], None]


def bearer(environ: WSGIEnvironment) -> Token | None:
    """Return the request's token. The server asks before the application does, so it is kept."""
    if _TOKEN_KEY not in environ:
        scheme, _space, text = environ.get("HTTP_AUTHORIZATION", "").strip().partition(" ")
        environ[_TOKEN_KEY] = Token.of(text.strip()) if text and scheme.lower() == "bearer" else None
    token: Token | None = environ[_TOKEN_KEY]
    return token


def request_info(environ: WSGIEnvironment) -> RequestInfo:
    info: RequestInfo = environ[_KEY]
    return info


def with_request_info(
    app: WSGIApplication, service: Service, proxies: int, observers: Sequence[Observer]
) -> WSGIApplication:
    """Create each request's `RequestInfo`, and call the observers when its response starts."""

    def middleware(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request_id = environ.get("HTTP_X_REQUEST_ID")
        if not (request_id and _REQUEST_ID.fullmatch(request_id)):
            request_id = random.getrandbits(64).to_bytes(8).hex()
        client, caller = address_of(environ, proxies), Caller(service, bearer(environ))
        info = environ[_KEY] = RequestInfo(request_id, client, environ["REQUEST_METHOD"], caller)
        started = time.perf_counter()

        def start(status: str, *rest: Any) -> Any:
            for observe in observers:
                observe(info, int(status[:3]), time.perf_counter() - started)
            return start_response(status, *rest)

        return app(environ, start)

    return middleware
