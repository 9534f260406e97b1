"""The one way around `Connection.execute`, for a move's own read and save, of which it saves a quarter.

Parameters and results have to be plain values, and a list for `in_` does not work. Use it nowhere else.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ClauseElement, Dialect


class Precompiled:
    """A statement that is compiled once for each kind of database, and run on the driver's cursor."""

    def __init__(self, statement: ClauseElement) -> None:
        self.statement = statement
        self._compiled: dict[str, tuple[str, dict[str, object]]] = {}

    def execute(self, cursor: Any, dialect: Dialect, rows: Sequence[Mapping[str, object]]) -> Any:
        """Once for each row. Gives the cursor."""
        if dialect.name not in self._compiled:
            compiled: Any = self.statement.compile(dialect=dialect)
            constants = {name: value for name, value in compiled.params.items() if value is not None}
            self._compiled[dialect.name] = str(compiled), constants
        sql, constants = self._compiled[dialect.name]
        if len(rows) == 1:
            cursor.execute(sql, {**constants, **rows[0]})
        else:
            cursor.executemany(sql, [{**constants, **row} for row in rows])
        return cursor
