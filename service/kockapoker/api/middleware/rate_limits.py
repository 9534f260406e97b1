"""How much one address may ask for."""

import logging
import math
import time
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from limits import RateLimitItem, RateLimitItemPerSecond
from limits.errors import StorageError
from limits.storage import RedisStorage
from limits.strategies import FixedWindowRateLimiter, RateLimiter

from kockapoker.api.errors import HttpCode, problem_response
from kockapoker.api.middleware.rate_limit_storage import BoundedStorage
from kockapoker.api.middleware.request_info import request_info
from kockapoker.rules.errors import ApiError
from kockapoker.rules.text import _
from kockapoker.settings import Settings

log = logging.getLogger(__name__)

_PROBES = ("/healthz", "/readyz")  # a flood must not make a load balancer drop the instance
_REDIS_PATIENCE = 0.25
_REDIS_REST = 5  # seconds without asking, after a failure


class _Rate(RateLimitItemPerSecond):
    """The library puts a key together from six parts at every request. Only the address varies."""

    def __init__(self, name: str, rate: RateLimitItem) -> None:
        super().__init__(rate.amount, rate.get_expiry(), namespace=rate.key_for(name))

    def key_for(self, *client: bytes | str | float) -> str:
        return f"{self.namespace}/{client[0]!s}"


class RateLimits:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._rates = {name: [_Rate(name, rate) for rate in rates] for name, rates in settings.limits.items()}
        self._local = FixedWindowRateLimiter(BoundedStorage())
        self._shared = (
            _redis_limiter(settings.redis_url) if settings.rate_limits and settings.redis_url else None
        )
        self._ask_redis_from = 0.0

    @property
    def may_block(self) -> bool:
        return self._shared is not None

    def spend(self, name: str, client: str) -> None:
        """Counts one request, and refuses it if that is one too many."""
        self._ask(name, client, spending=True)

    def check(self, name: str, client: str) -> None:
        """Refuses if nothing is left, and counts nothing."""
        self._ask(name, client, spending=False)

    def _ask(self, name: str, client: str, spending: bool) -> None:
        if not self._settings.rate_limits:
            return None
        rates = self._rates[name]
        if self._shared and time.monotonic() >= self._ask_redis_from:
            try:
                return _ask_limiter(self._shared, rates, name, client, spending)
            except StorageError as error:
                self._ask_redis_from = time.monotonic() + _REDIS_REST
                cause = type(error.storage_error).__name__
                log.warning("Redis failed (%s): this worker counts rate limits by itself for now", cause)
        return _ask_limiter(self._local, rates, name, client, spending)


def with_rate_limit(app: WSGIApplication, limits: RateLimits) -> WSGIApplication:
    def middleware(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        try:
            if environ["PATH_INFO"] not in _PROBES:
                limits.spend("requests", request_info(environ).client)
        except ApiError as error:
            return problem_response(error, environ)(environ, start_response)
        return app(environ, start_response)

    return middleware


def _ask_limiter(limiter: RateLimiter, rates: list[_Rate], name: str, client: str, spending: bool) -> None:
    for rate in rates:
        if not (limiter.hit(rate, client) if spending else limiter.test(rate, client)):
            reset = limiter.get_window_stats(rate, client).reset_time
            seconds = max(1, math.ceil(reset - time.time()))
            detail = _(
                "Your address has used up its limit of {name}. Try again in {seconds} s.",
                name=name,
                seconds=seconds,
            )
            raise ApiError(HttpCode.RATE_LIMITED, detail, retry_after=seconds)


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
