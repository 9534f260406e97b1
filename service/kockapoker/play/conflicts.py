"""Optimistic concurrency: a use case runs again when its save conflicts with another."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from kockapoker.play.callers import Caller
from kockapoker.rules.errors import Unavailable
from kockapoker.rules.text import _
from kockapoker.store.db.errors import Conflict

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

_MAX_ATTEMPTS = 100  # Each failed attempt means that another request's change was saved.


def retry_on_conflict(use_case: Callable[P, T]) -> Callable[P, T]:
    """Run the use case until it has no conflict. A `Caller` among its arguments is checked again."""

    @wraps(use_case)
    def with_retries(*arguments: P.args, **options: P.kwargs) -> T:
        for _attempt in range(_MAX_ATTEMPTS):
            try:
                return use_case(*arguments, **options)
            except Conflict:
                for argument in (*arguments, *options.values()):
                    if isinstance(caller := getattr(argument, "caller", argument), Caller):
                        caller.recheck()
        log.warning("%s lost %d races in a row", use_case.__name__, _MAX_ATTEMPTS)
        raise Unavailable(
            _("Too many changes are arriving at once. Send the same request again in a moment.")
        )

    return with_retries
