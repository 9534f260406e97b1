"""The dependencies that the use cases share, and retrying after a conflict."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime
from functools import wraps
from typing import ParamSpec, TypeVar

from kockapoker.play.app_keys import AppKeys
from kockapoker.play.catalogue import Catalogue
from kockapoker.rules.errors import Unavailable
from kockapoker.rules.text import _
from kockapoker.rules.times import format_timestamp
from kockapoker.solver.value_tables import ValueTables
from kockapoker.store.db.database import Database
from kockapoker.store.db.errors import Conflict

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

_MAX_ATTEMPTS = 100  # Each failed attempt means that another request's change was saved.


class Service:
    def __init__(self, db: Database, value_tables: ValueTables, catalogue: Catalogue | None = None) -> None:
        self.db = db
        self.value_tables = value_tables
        self.catalogue = catalogue or Catalogue(db, {})
        self.app_keys = AppKeys(db)


def now() -> str:
    return format_timestamp(datetime.now(UTC))


def retry_on_conflict(use_case: Callable[P, T]) -> Callable[P, T]:
    """Run the use case again whenever its save conflicts with another (optimistic concurrency)."""

    @wraps(use_case)
    def with_retries(*arguments: P.args, **options: P.kwargs) -> T:
        for _attempt in range(_MAX_ATTEMPTS):
            try:
                return use_case(*arguments, **options)
            except Conflict:
                continue
        log.warning("%s lost %d races in a row", use_case.__name__, _MAX_ATTEMPTS)
        raise Unavailable(
            _("Too many changes are arriving at once. Send the same request again in a moment.")
        )

    return with_retries
