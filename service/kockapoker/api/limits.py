"""Limits for individual views: a rate limit of their own, and the storage limit."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from flask import request

from kockapoker.http.context import state
from kockapoker.http.request_info import request_info
from kockapoker.play.storage_usage import CHARGED_BYTES

P = ParamSpec("P")
T = TypeVar("T")
_BYTES_WITHOUT_EVENTS = 2000  # Enough for a player and a session


def rate_limit(name: str) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Count the view's requests against the setting KOCKAPOKER_LIMIT_`NAME`, as well as the general limit."""

    def decorator(view: Callable[P, T]) -> Callable[P, T]:
        @wraps(view)
        def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
            state().rate_limits.hit(name, request_info(request.environ))
            return view(*args, **kwargs)

        return wrapper

    return decorator


def with_storage_limit(view: Callable[P, T]) -> Callable[P, T]:
    """Reject a write once the client has used up its storage limit, and charge a successful one to it.

    Its body is charged twice on top, since a name is stored in both the game and an event.
    """

    @wraps(view)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        info, limits = request_info(request.environ), state().rate_limits
        if info.method in ("GET", "HEAD"):
            return view(*args, **kwargs)
        limits.check("storage_mb", info)
        CHARGED_BYTES.set(0)
        response = view(*args, **kwargs)
        limits.charge("storage_mb", info, (CHARGED_BYTES.get() or _BYTES_WITHOUT_EVENTS) + 2 * len(info.body))
        return response

    return wrapper
