"""Statements that bypass `Connection.execute`, which saves a quarter of a move's read and save.

Parameters and results must be plain values, and a list for `in_` does not work. Use this only for the
statements that run for every move or webhook message.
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
        """Execute the statement once for each row, and return the cursor."""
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
