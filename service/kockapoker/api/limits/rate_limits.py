"""How much one address, or one app, may ask for. Each limit counts in fixed windows."""

import logging
import math
import time
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from limits.errors import StorageError
from limits.storage import RedisStorage, Storage

from kockapoker.api.errors import HttpCode
from kockapoker.api.limits.cpu_budget import PROBES
from kockapoker.api.limits.rate_limit_storage import BoundedStorage
from kockapoker.api.middleware.headers import find_header
from kockapoker.api.middleware.request_info import RateLimitUsage, RequestInfo, request_info
from kockapoker.rules.errors import ApiError
from kockapoker.rules.text import _
from kockapoker.settings import Rates

log = logging.getLogger(__name__)

T = TypeVar("T")

_REDIS_PATIENCE = 0.25
_REDIS_REST = 5  # seconds without asking, after a failure
_UNITS = {"storage_mb": 1_000_000}  # that limit counts bytes


class _Rate(NamedTuple):
    prefix: str  # of its keys
    limit: int
    window: int


class RateLimits:
    """It uses the library's storages directly, since its strategies don't give the count."""

    def __init__(self, rates: Mapping[str, Rates], redis_url: str = "") -> None:
        """Enforce the given rates, by the name of their limit. A limit that has none allows everything."""
        self._configured = rates
        self._rates = cache(self._make_rates)
        self._local = BoundedStorage()
        self.may_block = bool(redis_url)
        self._shared = _redis_storage(redis_url) if redis_url else None
        self._ask_redis_from = 0.0

    def check_request(self, environ: WSGIEnvironment) -> None:
        if environ["PATH_INFO"] not in PROBES:
            self.hit("requests", request_info(environ))

    def hit(self, name: str, info: RequestInfo) -> None:
        """Counts one request, and refuses it if that is one too many."""
        client, factor = info.account
        for rate in self._rates(name, factor):
            count = self._ask(_count, rate, client)
            info.rate_limit_usage.append(count)
            if count.remaining < 0:
                raise _used_up(name, info, count.resets_at)

    def check(self, name: str, info: RequestInfo) -> None:
        """Refuses the request if nothing is left. For a limit that is charged afterwards."""
        client, factor = info.account
        for prefix, limit, _window in self._rates(name, factor):
            if resets_at := self._ask(_full_until, prefix + client, limit):
                raise _used_up(name, info, resets_at)

    def charge(self, name: str, info: RequestInfo, amount: int = 1) -> None:
        client, factor = info.account
        for prefix, _limit, window in self._rates(name, factor):
            self._ask(_add, prefix + client, window, amount)

    def with_quota(self, app: WSGIApplication) -> WSGIApplication:
        """Gives back what a failure of ours has spent, and tells the caller the limit that is nearest."""

        def middleware(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            def start(status: str, headers: list[tuple[str, str]], *rest: Any) -> Any:
                if counts := request_info(environ).rate_limit_usage:
                    if status.startswith("5"):
                        counts = list(map(self._refund, counts))
                    if not _may_be_cached_publicly(headers):
                        headers = [*headers, *_quota_headers(min(counts))]
                return start_response(status, headers, *rest)

            return app(environ, start)

        return middleware

    def _refund(self, count: RateLimitUsage) -> RateLimitUsage:
        self._ask(_add, count.key, count.window, -1)
        return count._replace(remaining=count.remaining + 1)

    def _make_rates(self, name: str, factor: int) -> list[_Rate]:
        rates = self._configured.get(name, [])
        factor *= _UNITS.get(name, 1)
        return [_Rate(f"{rate.key_for(name)}/", rate.amount * factor, rate.get_expiry()) for rate in rates]

    def _ask(self, question: Callable[..., T], *arguments: object) -> T:
        if self._shared and time.monotonic() >= self._ask_redis_from:
            try:
                return question(self._shared, *arguments)
            except StorageError as error:
                self._ask_redis_from = time.monotonic() + _REDIS_REST
                cause = type(error.storage_error).__name__
                log.warning("Redis failed (%s): this worker counts rate limits by itself for now", cause)
        return question(self._local, *arguments)


def _add(storage: Storage, key: str, window: int, amount: int) -> int:
    return storage.incr(key, window, amount)


def _count(storage: Storage, rate: _Rate, client: str) -> RateLimitUsage:
    key = rate.prefix + client
    remaining = rate.limit - storage.incr(key, rate.window)
    return RateLimitUsage(remaining, rate.limit, storage.get_expiry(key), key, rate.window)


def _full_until(storage: Storage, key: str, limit: int) -> float | None:
    return max(storage.get_expiry(key), time.time()) if storage.get(key) >= limit else None


def _seconds_until(moment: float) -> int:
    return max(1, math.ceil(moment - time.time()))


def _may_be_cached_publicly(headers: list[tuple[str, str]]) -> bool:
    """Return whether a shared cache may store the response, and so show one client's quota to another."""
    cache_control = find_header(headers, "cache-control")
    return "no-store" not in cache_control and "private" not in cache_control


def _quota_headers(count: RateLimitUsage) -> list[tuple[str, str]]:
    return [
        ("RateLimit-Limit", str(count.limit)),
        ("RateLimit-Remaining", str(max(0, count.remaining))),
        ("RateLimit-Reset", str(_seconds_until(count.resets_at))),
    ]


def _used_up(name: str, info: RequestInfo, resets_at: float) -> ApiError:
    wait = _seconds_until(resets_at)
    if info.app:
        detail = _("Your app has used up its limit of {name}. Try again in {s} s.", name=name, s=wait)
    else:
        detail = _("Your address has used up its limit of {name}. Try again in {s} s.", name=name, s=wait)
    return ApiError(HttpCode.RATE_LIMITED, detail, retry_after=wait)


def _redis_storage(url: str) -> Storage:
    # An optional extra.
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    return RedisStorage(
        url,
        key_prefix="kockapoker",
        wrap_exceptions=True,
        socket_timeout=_REDIS_PATIENCE,
        socket_connect_timeout=_REDIS_PATIENCE,
        retry=Retry(NoBackoff(), 1),  # type: ignore[arg-type]
    )
