"""The CPU budget, which charges each request its CPU time so that no client takes over a worker.

Each address has a leaky bucket. Under `kockapoker serve`, requests wait while it is full. A WSGI server
cannot wait without holding a thread, so there a client that is far over its budget is refused.
"""

import math
import threading
import time
from collections.abc import Iterable
from typing import NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from kockapoker.http.client_address import address_of
from kockapoker.http.errors import HttpCode
from kockapoker.http.request_info import bearer
from kockapoker.play.app_keys import AppKeys
from kockapoker.rules.errors import ApiError
from kockapoker.rules.text import _
from kockapoker.settings import Rates
from kockapoker.store.db.cpu_usage import CPU_USAGE, CpuUsage

# Probes have their own budget, so that a flood cannot make a load balancer drop the instance.
PROBES = ("/healthz", "/readyz", "/healthz/", "/readyz/")

# This is the share of a core at the default of 100 requests a second. It grows with that limit.
_SHARE = 1 / 6
_PROBES_SHARE = 1 / 60
# These are seconds of debt: the time an account needs to pay off its CPU time at its share. At the default
# share, requests wait from 2.5 s of CPU time and are refused from 10 s.
_BUSY_FROM = 0.25
_BURST = 15
_REFUSED_FROM = 60
# The debt is capped so that others at a flooding address are served soon after the flood ends.
_MAX_DEBT = 75
_MAX_REQUEST_CPU_SECONDS = 1.5
_MIN_LOAD_FOR_OVERHEAD = 0.03  # Below this share of a core, idle time would be mistaken for overhead.
_MAX_OVERHEAD = 3
_MIN_ACCOUNTS_TO_PRUNE = 10_000


class Account(NamedTuple):
    name: str
    share: float
    is_probe: bool = False


class _Overhead:
    """The ratio of the process's CPU time to that of its request threads, by which charges are scaled."""

    def __init__(self) -> None:
        self._factor, self._charged = 1.0, 0.0
        self._since, self._process_time_at_start = time.monotonic(), time.process_time()

    def added_to(self, seconds: float, now: float) -> float:
        self._charged += seconds
        if now > self._since + 1:
            spent = time.process_time()
            if self._charged > (now - self._since) * _MIN_LOAD_FOR_OVERHEAD:
                self._factor = min(
                    max((spent - self._process_time_at_start) / self._charged, 1), _MAX_OVERHEAD
                )
            self._charged, self._since, self._process_time_at_start = 0.0, now, spent
        return seconds * self._factor


def share_of_a_core(request_rates: Rates) -> float:
    """Return the part of a core that one address may use, given the limit on its requests."""
    fastest = max(rate.amount / rate.get_expiry() for rate in request_rates)
    return _SHARE * max(1, fastest / 100)


class CpuBudget:
    """The CPU budgets of one worker. They are local even with Redis, since they divide that worker's time."""

    def __init__(self, share: float, proxies: int, app_keys: AppKeys) -> None:
        self._share = share
        self._proxies, self._app_keys = proxies, app_keys
        self._paid_until: dict[str, float] = {}
        self._prune_at = _MIN_ACCOUNTS_TO_PRUNE
        self._overhead: _Overhead | None = None
        self._lock = threading.Lock()

    def include_process_overhead(self) -> None:
        """Charge the process's overhead too. Use this only if no host application shares the process."""
        self._overhead = _Overhead()

    def account(self, environ: WSGIEnvironment) -> Account | None:
        """Return the account to charge, or None if the caller may use the whole worker.

        This never blocks, so it only recognises app keys that are cached.
        """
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
            self._paid_until[account.name] = min(until, now + _MAX_DEBT)
            if len(self._paid_until) > self._prune_at:
                self._paid_until = {name: until for name, until in self._paid_until.items() if until > now}
                self._prune_at = _MIN_ACCOUNTS_TO_PRUNE + 2 * len(self._paid_until)

    def delay(self, account: Account | None) -> float:
        """Return the seconds that the account's next piece of work has to wait."""
        paid_until = self._paid_until.get(account.name) if account else None
        return max(0.0, paid_until - _BURST - time.monotonic()) if paid_until else 0.0

    def is_busy(self, account: Account | None) -> bool:
        """Return whether the account's latest requests were expensive or came in a burst."""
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
