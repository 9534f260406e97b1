"""Per-request data that the middleware and the views share, under one key of the WSGI environ."""

import random
import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from kockapoker.api.middleware.client_address import address_of
from kockapoker.play.tokens import is_app_key
from kockapoker.store.apps import AppRecord
from kockapoker.store.sessions import Session

_KEY = "kockapoker.request"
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
    token: str | None
    app: AppRecord | None = None  # This is set if the token is an app's key.
    session: Session | None = None  # On a route that uses the database, this is set for a session token.
    body: bytes = b""
    json: dict[str, Any] | None = None
    route: str | None = None  # The URL rule is kept instead of the path, since it contains no id.
    error_code: str | None = None
    rate_limit_usage: list[RateLimitUsage] = field(default_factory=list)
    cacheable: bool = False  # A view sets this if the same path and query always get the same response.

    @property
    def limit_key_and_factor(self) -> tuple[str, int]:
        """The key that rate and stream limits count by, and the multiplier for its limits."""
        return (f"app {self.app.id}", self.app.limit_factor) if self.app else (self.client_address, 1)

    @property
    def app_id(self) -> str | None:
        """The id of the app whose key or session made the request."""
        return self.app.id if self.app else self.session.player.app_id if self.session else None

    @property
    def has_unknown_key(self) -> bool:
        return self.app is None and is_app_key(self.token)


# An observer gets the request, the status and the seconds until the response started.
Observer = Callable[[RequestInfo, int, float], None]


def bearer(environ: WSGIEnvironment) -> str | None:
    if "HTTP_AUTHORIZATION" not in environ:
        return None
    header: str = environ["HTTP_AUTHORIZATION"]
    scheme, _space, token = header.strip().partition(" ")
    return (token.strip() or None) if scheme.lower() == "bearer" else None


def request_info(environ: WSGIEnvironment) -> RequestInfo:
    info: RequestInfo = environ[_KEY]
    return info


def with_request_info(app: WSGIApplication, proxies: int, observers: Sequence[Observer]) -> WSGIApplication:
    """Create each request's `RequestInfo`, and call the observers when its response starts."""

    def middleware(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request_id = environ.get("HTTP_X_REQUEST_ID")
        if not (request_id and _REQUEST_ID.fullmatch(request_id)):
            request_id = random.getrandbits(64).to_bytes(8).hex()
        client = address_of(environ, proxies)
        info = environ[_KEY] = RequestInfo(request_id, client, environ["REQUEST_METHOD"], bearer(environ))
        started = time.perf_counter()

        def start(status: str, *rest: Any) -> Any:
            for observe in observers:
                observe(info, int(status[:3]), time.perf_counter() - started)
            return start_response(status, *rest)

        return app(environ, start)

    return middleware
