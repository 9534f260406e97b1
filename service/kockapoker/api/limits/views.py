"""Limits for individual views: a rate limit of their own, and the storage limit."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from flask import request

from kockapoker.api.middleware.request_info import request_info
from kockapoker.api.state import state
from kockapoker.store.sizes import estimate_disk_bytes

P = ParamSpec("P")
T = TypeVar("T")
_DEFAULT_STORED_BYTES = estimate_disk_bytes(500, rows=0)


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

    The charge is the request body plus what the view passed to `report_stored_bytes`, or a small default.
    """

    @wraps(view)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        info, limits = request_info(request.environ), state().rate_limits
        if info.method in ("GET", "HEAD"):
            return view(*args, **kwargs)
        limits.check("storage_mb", info)
        response = view(*args, **kwargs)
        stored_bytes = info.stored_bytes or _DEFAULT_STORED_BYTES
        limits.charge("storage_mb", info, stored_bytes + estimate_disk_bytes(len(info.body), rows=0))
        return response

    return wrapper


def report_stored_bytes(stored_bytes: int) -> None:
    """Record how much the current request has added to the database, as its use case returned it."""
    request_info(request.environ).stored_bytes = stored_bytes
