"""What the use cases work with."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime
from functools import wraps
from typing import ParamSpec, TypeVar

from kockapoker.play.app_keys import AppKeys
from kockapoker.rules.errors import Unavailable
from kockapoker.rules.text import _
from kockapoker.rules.times import format_timestamp
from kockapoker.solver.value_tables import ValueTables
from kockapoker.store.db.database import Database
from kockapoker.store.db.errors import Conflict

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

_TRIES = 100  # every lost try is somebody else's saved move


class Service:
    def __init__(self, db: Database, value_tables: ValueTables) -> None:
        self.db = db
        self.value_tables = value_tables
        self.app_keys = AppKeys(db)


def now() -> str:
    return format_timestamp(datetime.now(UTC))


def retry_on_conflict(use_case: Callable[P, T]) -> Callable[P, T]:
    """Optimistic concurrency: no lock is held, and a use case whose save loses a race starts again."""

    @wraps(use_case)
    def trying(*arguments: P.args, **options: P.kwargs) -> T:
        for _try in range(_TRIES):
            try:
                return use_case(*arguments, **options)
            except Conflict:
                continue
        log.warning("%s lost %d races in a row", use_case.__name__, _TRIES)
        raise Unavailable(
            _("Too many changes are arriving at once. Send the same request again in a moment.")
        )

    return trying
