"""Limits for individual views: a rate limit of their own, and the storage limit."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from kockapoker.http.context import current_request, state
from kockapoker.play.storage_usage import CHARGED_BYTES

View = Callable[..., Any]
_BYTES_WITHOUT_EVENTS = 2000  # Enough for a player and a session


def rate_limit(name: str) -> Callable[[View], View]:
    """Count the view's requests against the setting KOCKAPOKER_LIMIT_`NAME`, as well as the general limit."""
    return lambda view: with_check(view, lambda: state().rate_limits.hit(name, current_request()))


def with_check(view: View, check: Callable[[], None]) -> View:
    @wraps(view)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        check()
        return view(*args, **kwargs)

    return wrapper


def with_service(view: View) -> View:
    """Pass `service` to the view, unless the caller's session has ended or their storage is used up.

    A write is charged its body twice on top, since a name is stored in both the game and an event.
    """

    @wraps(view)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        info, shared = current_request(), state()
        info.caller.check_session()
        if info.method in ("GET", "HEAD"):
            return view(*args, **kwargs, service=shared.service)
        shared.rate_limits.check("storage_mb", info)
        CHARGED_BYTES.set(0)
        response = view(*args, **kwargs, service=shared.service)
        charge = (CHARGED_BYTES.get() or _BYTES_WITHOUT_EVENTS) + 2 * len(info.body)
        shared.rate_limits.charge("storage_mb", info, charge)
        return response

    return wrapper
