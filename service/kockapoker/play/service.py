"""The dependencies that the use cases share."""

from datetime import UTC, datetime

from kockapoker.play.app_keys import AppKeys
from kockapoker.play.catalogue import Catalogue
from kockapoker.rules.times import format_timestamp
from kockapoker.solver.value_tables import ValueTables
from kockapoker.store.db.database import Database


class Service:
    def __init__(self, db: Database, value_tables: ValueTables, catalogue: Catalogue | None = None) -> None:
        self.db = db
        self.value_tables = value_tables
        self.catalogue = catalogue or Catalogue(db, {})
        self.app_keys = AppKeys(db)


def now() -> str:
    return format_timestamp(datetime.now(UTC))
