"""What the middleware and the views note about a request. It is our one key in the WSGI environ."""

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

_KEY = "kockapoker.request"
_REQUEST_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")


class RateLimitUsage(NamedTuple):
    """Where a request has left one of its caller's rate limits."""

    remaining: int
    limit: int
    resets_at: float
    key: str
    window: int  # seconds


@dataclass(slots=True)
class RequestInfo:
    id: str
    client: str  # its address
    method: str
    token: str | None  # the bearer token
    app: AppRecord | None = None  # if that is an app's key
    body: bytes = b""
    json: dict[str, Any] | None = None  # the body, once it is parsed
    route: str | None = None  # the matched rule, which holds no id
    error_code: str | None = None
    rate_limit_usage: list[RateLimitUsage] = field(default_factory=list)
    stored_bytes: int = 0
    cacheable: bool = False  # set by a view if the same path and query always get this response

    @property
    def account(self) -> tuple[str, int]:
        """What rate limits and streams count by, and how many times an address's share it has."""
        return (f"app {self.app.id}", self.app.limit_factor) if self.app else (self.client, 1)

    @property
    def has_unknown_key(self) -> bool:
        return self.app is None and is_app_key(self.token)


Observer = Callable[[RequestInfo, int, float], None]  # takes the status, and the seconds until it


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
    """The observers hear of each response as it starts."""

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
