"""How much one address, or one app, may ask for."""

import logging
import math
import time
from functools import cache
from wsgiref.types import WSGIEnvironment

from limits import RateLimitItem, RateLimitItemPerSecond
from limits.errors import StorageError
from limits.storage import RedisStorage
from limits.strategies import FixedWindowRateLimiter, RateLimiter

from kockapoker.api.errors import HttpCode
from kockapoker.api.middleware.rate_limit_storage import BoundedStorage
from kockapoker.api.middleware.request_info import RequestInfo, request_info
from kockapoker.rules.errors import ApiError
from kockapoker.rules.text import _
from kockapoker.settings import Settings

log = logging.getLogger(__name__)

_PROBES = ("/healthz", "/readyz")  # a flood must not make a load balancer drop the instance
_REDIS_PATIENCE = 0.25
_REDIS_REST = 5  # seconds without asking, after a failure


class _Rate(RateLimitItemPerSecond):
    """The library puts a key together from six parts at every request. Only the address varies."""

    def __init__(self, name: str, rate: RateLimitItem, factor: int) -> None:
        super().__init__(rate.amount * factor, rate.get_expiry(), namespace=rate.key_for(name))

    def key_for(self, *client: bytes | str | float) -> str:
        return f"{self.namespace}/{client[0]!s}"


class RateLimits:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._rates = cache(self._make_rates)
        self._local = FixedWindowRateLimiter(BoundedStorage())
        self.may_block = bool(settings.rate_limits and settings.redis_url)
        self._shared = _redis_limiter(settings.redis_url) if self.may_block else None
        self._ask_redis_from = 0.0

    def check_request(self, environ: WSGIEnvironment) -> None:
        if environ["PATH_INFO"] not in _PROBES:
            self.spend("requests", request_info(environ))

    def spend(self, name: str, info: RequestInfo, counting: bool = True) -> None:
        """Counts one request, and refuses it if that is one too many. Without `counting`, it only looks."""
        if not self._settings.rate_limits:
            return None
        if self._shared and time.monotonic() >= self._ask_redis_from:
            try:
                return self._ask(self._shared, name, info, counting)
            except StorageError as error:
                self._ask_redis_from = time.monotonic() + _REDIS_REST
                cause = type(error.storage_error).__name__
                log.warning("Redis failed (%s): this worker counts rate limits by itself for now", cause)
        return self._ask(self._local, name, info, counting)

    def _make_rates(self, name: str, factor: int) -> list[_Rate]:
        return [_Rate(name, rate, factor) for rate in getattr(self._settings, f"limit_{name}")]

    def _ask(self, limiter: RateLimiter, name: str, info: RequestInfo, counting: bool) -> None:
        client, factor = info.account
        for rate in self._rates(name, factor):
            if not (limiter.hit if counting else limiter.test)(rate, client):
                wait = max(1, math.ceil(limiter.get_window_stats(rate, client).reset_time - time.time()))
                detail = (
                    _("Your app has used up its limit of {name}. Try again in {s} s.", name=name, s=wait)
                    if info.app
                    else _(
                        "Your address has used up its limit of {name}. Try again in {s} s.", name=name, s=wait
                    )
                )
                raise ApiError(HttpCode.RATE_LIMITED, detail, retry_after=wait)


def _redis_limiter(url: str) -> RateLimiter:
    # An optional extra.
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    storage = RedisStorage(
        url,
        key_prefix="kockapoker",
        wrap_exceptions=True,
        socket_timeout=_REDIS_PATIENCE,
        socket_connect_timeout=_REDIS_PATIENCE,
        retry=Retry(NoBackoff(), 1),  # type: ignore[arg-type]
    )
    return FixedWindowRateLimiter(storage)
