"""Charges every request the CPU time that it took, so that no address gets more than its share of a worker.

It is a leaky bucket for each address. `kockapoker serve` has requests wait while it is full. A WSGI server
cannot wait without holding a thread, so there an address that gets far ahead is refused.
"""

import math
import threading
import time
from collections.abc import Iterable
from typing import NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from kockapoker.api.errors import HttpCode
from kockapoker.api.middleware.client_address import address_of
from kockapoker.api.middleware.request_info import bearer
from kockapoker.play.app_keys import AppKeys
from kockapoker.rules.errors import ApiError
from kockapoker.rules.text import _
from kockapoker.settings import Rates
from kockapoker.store.db.cpu_usage import CPU_USAGE, CpuUsage

# A flood must not make a load balancer drop the instance.
PROBES = ("/healthz", "/readyz", "/healthz/", "/readyz/")

_SHARE = 1 / 6  # of a core, at the default of 100 requests a second; a higher limit raises it alike
_PROBES_SHARE = 1 / 60
# In seconds of an account's share: it waits from 2.5 s of CPU time ahead, and is refused from 10 s.
_BUSY_FROM = 0.25
_BURST = 15
_REFUSED_FROM = 60
_LONGEST_DEBT = 75  # so that a flood's neighbours are served soon after it ends
_MAX_REQUEST_CPU_SECONDS = 1.5  # seconds of CPU time
_BUSY_ENOUGH = 0.03  # of a core; below it, idling would pass for overhead
_MOST_OVERHEAD = 3
_FEWEST_KEPT = 10_000


class Account(NamedTuple):
    name: str
    share: float
    is_probe: bool = False


class _Overhead:
    """The process spends more than its requests' threads show, so each charge is scaled up to the whole."""

    def __init__(self) -> None:
        self._factor, self._charged = 1.0, 0.0
        self._since, self._spent_then = time.monotonic(), time.process_time()

    def added_to(self, seconds: float, now: float) -> float:
        self._charged += seconds
        if now > self._since + 1:
            spent = time.process_time()
            if self._charged > (now - self._since) * _BUSY_ENOUGH:
                self._factor = min(max((spent - self._spent_then) / self._charged, 1), _MOST_OVERHEAD)
            self._charged, self._since, self._spent_then = 0.0, now, spent
        return seconds * self._factor


def share_of_a_core(request_rates: Rates) -> float:
    """Return the part of a core that one address may use, given the limit on its requests."""
    fastest = max(rate.amount / rate.get_expiry() for rate in request_rates)
    return _SHARE * max(1, fastest / 100)


class CpuBudget:
    """Each worker counts by itself, with Redis too: it is that worker's time that is shared out."""

    def __init__(self, share: float, proxies: int, app_keys: AppKeys) -> None:
        self._share = share
        self._proxies, self._app_keys = proxies, app_keys
        self._paid_until: dict[str, float] = {}
        self._prune_at = _FEWEST_KEPT
        self._overhead: _Overhead | None = None
        self._lock = threading.Lock()

    def include_process_overhead(self) -> None:
        """For a server of our own, where no host application has a part in the process's CPU time."""
        self._overhead = _Overhead()

    def account(self, environ: WSGIEnvironment) -> Account | None:
        """None if the caller may use the whole worker. It never blocks, so it knows only remembered keys."""
        if app := self._app_keys.find_cached(bearer(environ)):
            share = self._share * app.limit_factor
            return Account(f"app {app.id}", share) if share < 1 else None
        address = address_of(environ, self._proxies)
        if environ["PATH_INFO"].endswith(PROBES):
            return Account(f"{address} probes", _PROBES_SHARE, is_probe=True)
        return Account(address, self._share)

    def charge(self, account: Account | None, seconds: float) -> None:
        now = time.monotonic()
        with self._lock:
            if self._overhead:
                seconds = self._overhead.added_to(seconds, now)
            if account is None:
                return
            until = max(self._paid_until.get(account.name, now), now) + seconds / account.share
            self._paid_until[account.name] = min(until, now + _LONGEST_DEBT)
            if len(self._paid_until) > self._prune_at:
                self._paid_until = {name: until for name, until in self._paid_until.items() if until > now}
                self._prune_at = _FEWEST_KEPT + 2 * len(self._paid_until)

    def delay(self, account: Account | None) -> float:
        """The seconds that its next piece of work has to wait."""
        paid_until = self._paid_until.get(account.name) if account else None
        return max(0.0, paid_until - _BURST - time.monotonic()) if paid_until else 0.0

    def is_busy(self, account: Account | None) -> bool:
        """Whether its latest requests were dear ones, or came in a rush."""
        return account is not None and self._paid_until.get(account.name, 0) > time.monotonic() + _BUSY_FROM

    def check(self, environ: WSGIEnvironment) -> None:
        account = self.account(environ)
        if account and not account.is_probe and (over := self.delay(account) + _BURST - _REFUSED_FROM) > 0:
            raise cpu_limit_error(over)

    def metered(self, app: WSGIApplication) -> WSGIApplication:
        def middleware(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            account, started = self.account(environ), time.thread_time()
            outer = CPU_USAGE.set(
                usage := CpuUsage(stop_at=started + _MAX_REQUEST_CPU_SECONDS if account else math.inf)
            )
            try:
                return app(environ, start_response)
            finally:
                CPU_USAGE.reset(outer)
                self.charge(account, time.thread_time() - started - usage.other_requests_seconds)

        return middleware


class UnlimitedCpuBudget(CpuBudget):
    """A null object that measures nothing and lets every client use the whole worker."""

    def account(self, environ: WSGIEnvironment) -> None:
        return None

    def charge(self, account: Account | None, seconds: float) -> None:
        pass

    def metered(self, app: WSGIApplication) -> WSGIApplication:
        return app


def cpu_limit_error(seconds: float) -> ApiError:
    wait = max(1, math.ceil(seconds))
    detail = _("Your requests have used up their share of the server. Try again in {s} s.", s=wait)
    return ApiError(HttpCode.RATE_LIMITED, detail, retry_after=wait)
