"""Rate limits for each address and each app, counted in fixed windows."""

import logging
import math
import time
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from limits.errors import StorageError
from limits.storage import RedisStorage, Storage

from kockapoker.http.errors import HttpCode
from kockapoker.http.limits.cpu_budget import PROBES
from kockapoker.http.limits.rate_limit_storage import BoundedStorage
from kockapoker.http.middleware.headers import find_header
from kockapoker.http.request_info import RateLimitUsage, RequestInfo, request_info
from kockapoker.rules.errors import ApiError
from kockapoker.rules.text import _
from kockapoker.settings import Rates

log = logging.getLogger(__name__)

T = TypeVar("T")

_REDIS_TIMEOUT_SECONDS = 0.25
_REDIS_BACKOFF_SECONDS = 5  # After a failure, Redis is not used for this long.
_UNITS = {"storage_mb": 1_000_000}  # That limit counts bytes.


class _Rate(NamedTuple):
    prefix: str  # This is the prefix of its storage keys.
    limit: int
    window: int


class RateLimits:
    """The rate limits.

    This uses the library's storages directly, as its strategies don't return the count.
    """

    def __init__(self, rates: Mapping[str, Rates], redis_url: str = "") -> None:
        """Enforce the given rates, by the name of their limit. A limit that has none allows everything."""
        self._configured = rates
        self._rates = cache(self._make_rates)
        self._local = BoundedStorage()
        self.may_block = bool(redis_url)
        self._shared = _redis_storage(redis_url) if redis_url else None
        self._retry_redis_at = 0.0

    def check_request(self, environ: WSGIEnvironment) -> None:
        if environ["PATH_INFO"] not in PROBES:
            self.hit("requests", request_info(environ))

    def hit(self, name: str, info: RequestInfo) -> None:
        """Count one request, and refuse it if it exceeds the limit."""
        client, factor = info.limit_key_and_factor
        for rate in self._rates(name, factor):
            count = self._with_storage(_count, rate, client)
            info.rate_limit_usage.append(count)
            if count.remaining < 0:
                raise _limit_error(name, info, count.resets_at)

    def check(self, name: str, info: RequestInfo) -> None:
        """Refuse the request if the limit is used up. Use this for a limit that is charged afterwards."""
        client, factor = info.limit_key_and_factor
        for prefix, limit, _window in self._rates(name, factor):
            if resets_at := self._with_storage(_full_until, prefix + client, limit):
                report_refusal(info, limit // _UNITS.get(name, 1), resets_at)
                raise _limit_error(name, info, resets_at)

    def charge(self, name: str, info: RequestInfo, amount: int = 1) -> None:
        client, factor = info.limit_key_and_factor
        for prefix, _limit, window in self._rates(name, factor):
            self._with_storage(_add, prefix + client, window, amount)

    def with_quota(self, app: WSGIApplication) -> WSGIApplication:
        """Add the headers of the limit with the least quota left, and refund requests that end in a 5xx."""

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
        self._with_storage(_add, count.key, count.window_seconds, -1)
        return count._replace(remaining=count.remaining + 1)

    def _make_rates(self, name: str, factor: int) -> list[_Rate]:
        rates = self._configured.get(name, [])
        factor *= _UNITS.get(name, 1)
        return [_Rate(f"{rate.key_for(name)}/", rate.amount * factor, rate.get_expiry()) for rate in rates]

    def _with_storage(self, operation: Callable[..., T], *arguments: object) -> T:
        if self._shared and time.monotonic() >= self._retry_redis_at:
            try:
                return operation(self._shared, *arguments)
            except StorageError as error:
                self._retry_redis_at = time.monotonic() + _REDIS_BACKOFF_SECONDS
                cause = type(error.storage_error).__name__
                log.warning("Redis failed (%s): this worker counts rate limits by itself for now", cause)
        return operation(self._local, *arguments)


def report_refusal(info: RequestInfo, limit: int, resets_at: float) -> None:
    """Make the quota headers describe a limit that refuses this request without having counted it."""
    info.rate_limit_usage.append(RateLimitUsage(-1, limit, resets_at, key="", window_seconds=0))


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
    return bool(cache_control) and "no-store" not in cache_control and "private" not in cache_control


def _quota_headers(count: RateLimitUsage) -> list[tuple[str, str]]:
    return [
        ("RateLimit-Limit", str(count.limit)),
        ("RateLimit-Remaining", str(max(0, count.remaining))),
        ("RateLimit-Reset", str(_seconds_until(count.resets_at))),
    ]


def _limit_error(name: str, info: RequestInfo, resets_at: float) -> ApiError:
    wait = _seconds_until(resets_at)
    if info.caller.app:
        detail = _("Your app has used up its limit of {name}. Try again in {s} s.", name=name, s=wait)
    else:
        detail = _("Your address has used up its limit of {name}. Try again in {s} s.", name=name, s=wait)
    return ApiError(HttpCode.RATE_LIMITED, detail, retry_after=wait)


class _RedisStorage(RedisStorage):
    STORAGE_SCHEME = None  # type: ignore[assignment]

    def get_expiry(self, key: str) -> float:
        """Return the latest time at which the window may end. Redis rounds a TTL to the nearest second."""
        return super().get_expiry(key) + 0.5


def _redis_storage(url: str) -> Storage:
    # redis is an optional dependency.
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    return _RedisStorage(
        url,
        key_prefix="kockapoker",
        wrap_exceptions=True,
        socket_timeout=_REDIS_TIMEOUT_SECONDS,
        socket_connect_timeout=_REDIS_TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 1),  # type: ignore[arg-type]
    )
