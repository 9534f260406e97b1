"""What the use cases work with."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import wraps
from typing import ParamSpec, TypeVar

from kockapoker.rules.errors import Unavailable
from kockapoker.rules.text import _
from kockapoker.rules.times import stamp
from kockapoker.solver.value_tables import ValueTables
from kockapoker.store.database import Conflict, Database

P = ParamSpec("P")
T = TypeVar("T")

_TRIES = 100  # every lost try is somebody else's saved move


@dataclass(frozen=True)
class Service:
    db: Database
    value_tables: ValueTables


def now() -> str:
    return stamp(datetime.now(UTC))


def retry_on_conflict(use_case: Callable[P, T]) -> Callable[P, T]:
    """No lock is held while a use case thinks. If its save loses a race, it starts again from its read."""

    @wraps(use_case)
    def trying(*arguments: P.args, **options: P.kwargs) -> T:
        for _try in range(_TRIES):
            try:
                return use_case(*arguments, **options)
            except Conflict:
                continue
        raise Unavailable(
            _("Too many changes are arriving at once. Send the same request again in a moment.")
        )

    return trying
