"""Reads and transactions.

Statements are SQLAlchemy Core constants. Each is compiled once and then run on the driver's own cursor,
so parameters and results have to be plain values: text, integers, booleans and bytes.
"""

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, NamedTuple

from sqlalchemy import URL, ClauseElement, event, exc

from kockapoker.rules.errors import Unavailable
from kockapoker.rules.text import _
from kockapoker.store.engines import is_sqlite, limit_waits, make_engine
from kockapoker.store.write_lock import WriteLock, WriteSlots

log = logging.getLogger(__name__)

_LOST_RACE = ("40001", "40P01")  # PostgreSQL's serialization failure and deadlock

Save = list[tuple[str, list[dict[str, object]], bool]]  # the Writes of one transaction, compiled
# Set by a GroupCommit, which takes a save and gives its fault, if any.
SAVE_LATER: ContextVar[Callable[[Save], Exception | None] | None] = ContextVar("save_later", default=None)


class Conflict(Exception):
    """Somebody else got there first, and nothing was written. Read again."""


class Write(NamedTuple):
    statement: ClauseElement
    rows: Sequence[Mapping[str, object]]  # the statement runs once for each
    must_match: bool = False  # if no row matches, the transaction is a Conflict


class Database:
    def __init__(self, url: URL) -> None:
        self.engine = make_engine(url)
        self.is_sqlite = is_sqlite(url)
        if not self.is_sqlite:
            event.listen(self.engine, "connect", limit_waits)
        self._driver = self.engine.dialect.loaded_dbapi
        self.faults: tuple[type[Exception], ...] = (self._driver.Error, exc.SQLAlchemyError, OSError)
        self._write_lock = WriteLock(str(url.database)) if self.is_sqlite else WriteSlots()
        self._compiled: dict[ClauseElement, tuple[str, dict[str, object]]] = {}
        self._at_hand: list[Any] = []  # spares most statements the way through the pool
        self._next_complaint = 0.0
        self._resting_until = 0.0
        self._writable_until = 0.0

    def read(self, statement: ClauseElement, **values: object) -> list[Any]:
        """The rows, as tuples."""
        sql, constants = self._compile(statement)
        may_be_stale = not self.is_sqlite
        while True:
            connection = self._connect()
            try:
                return list(connection.driver_connection.execute(sql, constants | values).fetchall())
            except self.faults as error:
                connection.invalidate()
                if not may_be_stale:
                    raise self.unavailable(error) from None
                # After a restart of the database, every pooled connection is dead.
                self.engine.dispose()
                may_be_stale = False
            finally:
                self._give_back(connection)

    def write(self, writes: Sequence[Write]) -> None:
        """All of them durably, or none. They are given whole, so nothing is worked out under the lock."""
        steps = []
        for statement, rows, must_match in writes:
            sql, constants = self._compile(statement)
            steps.append((sql, [{**constants, **row} for row in rows], must_match))
        save_later = SAVE_LATER.get()
        if error := save_later(steps) if save_later else self.save_together([steps])[0]:
            raise error

    def save_together(self, saves: Sequence[Save]) -> list[Exception | None]:
        """In one transaction, unless one of them conflicts. Gives each save's fault, or None."""
        try:
            with self._write_lock:
                self._save([step for save in saves for step in save])
        except Conflict as conflict:
            return [self.save_together([save])[0] for save in saves] if len(saves) > 1 else [conflict]
        except OSError as error:  # the lock was not to be had
            return [self.unavailable(error) for _save in saves]
        except Exception as error:
            return [error] * len(saves)
        return [None] * len(saves)

    def check_writable(self, harmless: ClauseElement) -> None:
        """A full or read-only database still answers reads. Anybody may ask, so a yes stands for a second."""
        if time.monotonic() > self._writable_until:
            self.write([Write(harmless, [{}])])
            self._writable_until = time.monotonic() + 1

    def unavailable(self, error: Exception) -> Unavailable:
        self._writable_until = 0.0
        if time.monotonic() > self._next_complaint:
            self._next_complaint = time.monotonic() + 5
            # Later lines of a driver's message may quote a row.
            log.error("The database is unavailable: %s", str(error).partition("\n")[0])
        return Unavailable(_("The database is not available. Send the same request again in a moment."))

    def close(self) -> None:
        """Lets go of every file and connection. The next use opens them again."""
        with suppress(IndexError):
            while True:
                self._at_hand.pop().close()
        self.engine.dispose()
        if isinstance(self._write_lock, WriteLock):
            self._write_lock.close()

    def _connect(self) -> Any:
        with suppress(IndexError):
            return self._at_hand.pop()
        started = time.monotonic()
        if started < self._resting_until:
            raise self.unavailable(TimeoutError("connecting timed out a moment ago"))
        try:
            return self.engine.raw_connection()
        except self.faults as error:
            # After a slow failure the queue behind it is refused at once, instead of each waiting as long.
            if time.monotonic() - started > 1:
                self._resting_until = time.monotonic() + 1
            raise self.unavailable(error) from None

    def _give_back(self, connection: Any) -> None:
        # PostgreSQL's connections stay with the pool, which drops them all after a restart of the database.
        if self.is_sqlite and connection.is_valid and not self._at_hand:
            self._at_hand.append(connection)
        else:
            connection.close()

    def _save(self, steps: Save) -> None:
        connection = self._connect()
        try:
            self._transact(connection.driver_connection, steps)
        except self._driver.IntegrityError:
            raise Conflict from None
        except self.faults as error:
            if getattr(error, "sqlstate", None) in _LOST_RACE:
                raise Conflict from None
            connection.invalidate()
            raise self.unavailable(error) from None
        finally:
            self._give_back(connection)

    def _transact(self, connection: Any, steps: Save) -> None:
        cursor = connection.cursor()
        if sum(len(rows) for _sql, rows, _must_match in steps) > 1:  # a single statement commits by itself
            cursor.execute("BEGIN IMMEDIATE" if self.is_sqlite else "BEGIN")
        try:
            for sql, rows, must_match in steps:
                if len(rows) == 1:
                    cursor.execute(sql, rows[0])
                else:
                    cursor.executemany(sql, rows)
                if must_match and cursor.rowcount == 0:
                    raise Conflict
            connection.commit()
        except BaseException:
            connection.rollback()
            raise

    def _compile(self, statement: ClauseElement) -> tuple[str, dict[str, object]]:
        if statement not in self._compiled:
            compiled: Any = statement.compile(dialect=self.engine.dialect)
            constants = {name: bind.value for bind, name in compiled.bind_names.items() if not bind.required}
            self._compiled[statement] = (str(compiled), constants)
        return self._compiled[statement]
