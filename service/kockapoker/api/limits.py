"""How much one address may ask for, and how many streams a worker holds."""

import logging
import math
import threading
import time
from collections import Counter
from collections.abc import Callable

from limits import RateLimitItem, RateLimitItemPerSecond
from limits.errors import StorageError
from limits.storage import RedisStorage
from limits.strategies import FixedWindowRateLimiter, RateLimiter

from kockapoker.api.counts import Counts
from kockapoker.rules.errors import ApiError, Code, Unavailable
from kockapoker.rules.text import _
from kockapoker.settings import Settings

log = logging.getLogger(__name__)

_REDIS_PATIENCE = 0.25
_REDIS_REST = 5  # seconds without asking, after a failure


class _Rate(RateLimitItemPerSecond):
    """The library puts a key together from six parts at every request. Only the address varies."""

    def __init__(self, allowance: str, rate: RateLimitItem) -> None:
        super().__init__(rate.amount, rate.get_expiry(), namespace=rate.key_for(allowance))

    def key_for(self, *client: bytes | str | float) -> str:
        return f"{self.namespace}/{client[0]!s}"


class Limits:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._rates = {
            allowance: [_Rate(allowance, rate) for rate in rates]
            for allowance, rates in settings.allowances.items()
        }
        self._local = FixedWindowRateLimiter(Counts())
        self._shared = (
            _redis_limiter(settings.redis_url) if settings.rate_limits and settings.redis_url else None
        )
        self._ask_redis_from = 0.0
        self._streams: Counter[str] = Counter()
        self._stream_count = 0
        self._lock = threading.Lock()

    @property
    def may_block(self) -> bool:
        return self._shared is not None

    def spend(self, allowance: str, client: str) -> None:
        """Counts one request, and refuses it if that is one too many."""
        self._ask(allowance, client, spending=True)

    def check(self, allowance: str, client: str) -> None:
        """Refuses if nothing is left, and counts nothing."""
        self._ask(allowance, client, spending=False)

    def hold_stream(self, client: str) -> Callable[[], None]:
        """Takes a place for a stream or a long poll. Call the result, once, to give it back."""
        settings = self._settings
        with self._lock:
            if settings.rate_limits and self._streams[client] >= settings.max_streams_per_address:
                most = settings.max_streams_per_address
                detail = _("Your address holds {most} streams already. Close one first.", most=most)
                raise ApiError(Code.RATE_LIMITED, detail, retry_after=5)
            if self._stream_count >= settings.max_streams:
                raise Unavailable(_("The server holds all the streams that it can. Try again soon."), 5)
            self._streams[client] += 1
            self._stream_count += 1

        def give_back() -> None:
            with self._lock:
                self._stream_count -= 1
                self._streams[client] -= 1
                if not self._streams[client]:
                    del self._streams[client]

        return give_back

    def _ask(self, allowance: str, client: str, spending: bool) -> None:
        if not self._settings.rate_limits:
            return None
        rates = self._rates[allowance]
        if self._shared and time.monotonic() >= self._ask_redis_from:
            try:
                return _ask_limiter(self._shared, rates, allowance, client, spending)
            except StorageError as error:
                self._ask_redis_from = time.monotonic() + _REDIS_REST
                cause = type(error.storage_error).__name__
                log.warning("Redis failed (%s): this worker counts rate limits by itself for now", cause)
        return _ask_limiter(self._local, rates, allowance, client, spending)


def _ask_limiter(
    limiter: RateLimiter, rates: list[_Rate], allowance: str, client: str, spending: bool
) -> None:
    for rate in rates:
        if not (limiter.hit(rate, client) if spending else limiter.test(rate, client)):
            reset = limiter.get_window_stats(rate, client).reset_time
            seconds = max(1, math.ceil(reset - time.time()))
            detail = _(
                "Your address has used up its limit of {allowance}. Try again in {seconds} s.",
                allowance=allowance,
                seconds=seconds,
            )
            raise ApiError(Code.RATE_LIMITED, detail, retry_after=seconds)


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
