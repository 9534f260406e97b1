"""Connections and transactions. An outage raises `Unavailable`, and a wrong statement `StatementBug`."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import URL, Connection, Executable, exc, select

from kockapoker.rules.errors import Unavailable
from kockapoker.rules.text import _
from kockapoker.store.db import engines, errors, revisions
from kockapoker.store.db.cpu_usage import CPU_USAGE
from kockapoker.store.db.errors import Conflict, Locked, StatementBug
from kockapoker.store.db.precompiled import Precompiled
from kockapoker.store.db.timeouts import DB_TIMEOUT_SECONDS, SHORT_LOCK_TIMEOUT_MS
from kockapoker.store.db.write_lock import WriteLock

log = logging.getLogger(__name__)

T = TypeVar("T")
Statement = Executable | Precompiled
Rows = Sequence[Mapping[str, object]]

_IS_NOT_NEWER = Precompiled(select(revisions.IS_NOT_NEWER))


class Write(NamedTuple):
    """A statement and its parameters, prepared in advance so that no work is done under the write lock."""

    statement: Statement
    rows: Rows = ({},)  # The statement runs once for each row.
    may_conflict: bool = False  # If true, a run that matches no row or violates a key raises Conflict.
    checks_revision: bool = False  # If true, it matches no row once the database is newer than this release.


# If set, this function saves a transaction's writes for `Database.write`, and returns or raises their error.
DEFERRED_WRITE: ContextVar[Callable[[Sequence[Write]], Exception | None] | None] = ContextVar(
    "save_later", default=None
)


class Database:
    def __init__(self, url: URL) -> None:
        self.engine = engines.make_engine(url, limit_waits=True)
        self.is_sqlite = engines.is_sqlite(url)
        self._driver = self.engine.dialect.loaded_dbapi
        self._errors = (self._driver.Error, exc.SQLAlchemyError)
        self._write_lock = WriteLock(url.database if self.is_sqlite else None)
        self._next_error_log_at = 0.0
        self._fail_fast_until = 0.0
        self._writable_until = 0.0

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """Yield a connection in autocommit mode."""
        with self._checkout(self.engine.connect) as connection:
            try:
                yield connection
            except self._errors as error:
                raise self._translate(error, connection) from None

    @contextmanager
    def begin(self) -> Iterator[Connection]:
        """Yield a write transaction, which is durable once the block ends.

        On SQLite it blocks other writers. It raises Unavailable if the database is newer than this release.
        """
        with self._transaction() as connection:
            yield connection
            # This comes last, since a migration may have committed while the transaction waited for a lock.
            self._check_revision(connection)

    @contextmanager
    def _transaction(self, single_statement: bool = False) -> Iterator[Connection]:
        try:
            self._write_lock.acquire()
        except OSError as error:
            raise self._unavailable(error) from None
        try:
            with self.connect() as connection:
                # A single statement can use autocommit, which saves two round trips.
                if not single_statement or engines.is_pooled(connection):
                    engines.begin_writing(connection)
                yield connection
                connection.commit()
        finally:
            self._write_lock.release()

    def read(self, statement: Statement, **values: object) -> Sequence[Any]:
        """Execute a query and return all its rows."""
        may_be_stale = not self.is_sqlite  # After PostgreSQL restarts, every pooled connection is dead.
        is_raw = isinstance(statement, Precompiled)
        while True:
            connection: Any = self._checkout(self.engine.raw_connection if is_raw else self.engine.connect)
            started = time.monotonic()
            try:
                return list(self._execute(connection, statement, [values]).fetchall())
            except self._errors as error:
                # A dead connection fails at once. After a timeout, a second attempt would only wait again.
                failed_at_once = time.monotonic() - started < 1
                if not (may_be_stale and failed_at_once and errors.is_outage(error, self._driver)):
                    raise self._translate(error, connection) from None
                connection.invalidate()
                self.engine.dispose()
                may_be_stale = False
            finally:
                connection.close()

    def read_in(self, connection: Connection, statement: Statement, **values: object) -> Sequence[Any]:
        """Execute a query in a transaction that the caller has begun, and return all its rows."""
        return list(self._execute(connection, statement, [values]).fetchall())

    def write(self, writes: Sequence[Write]) -> None:
        """Execute the writes in one durable transaction.

        In a group commit this suspends the caller while other requests run in the same thread, so do not hold
        a lock or a connection across it.
        """
        if not (save_later := DEFERRED_WRITE.get()):
            self.write_now(writes)
            return
        usage = CPU_USAGE.get()
        suspended_at = time.thread_time() if usage else 0.0
        error = save_later(writes)
        if usage:
            usage.other_requests_seconds += time.thread_time() - suspended_at
        if error:
            raise error

    def write_now(self, writes: Sequence[Write], wait_for_locks: bool = True) -> None:
        """Execute the writes in one durable transaction, outside any group commit.

        Without `wait_for_locks`, a row that stays locked on PostgreSQL raises Locked after a moment.
        """
        may_wait = wait_for_locks or self.is_sqlite  # SQLite locks the whole database or nothing.
        # A move checks the revision in its own statement, which saves it a round trip.
        is_checked = any(write.checks_revision for write in writes)
        is_single = may_wait and sum(len(write.rows) for write in writes) == 1
        with (
            self._transaction(is_single) if is_checked else self.begin() as connection,
            nullcontext() if may_wait else self._short_lock_timeout(connection),
        ):
            self.run(connection, writes)

    @contextmanager
    def _short_lock_timeout(self, connection: Connection) -> Iterator[None]:
        connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{SHORT_LOCK_TIMEOUT_MS}ms'")
        try:
            yield
        except self._errors as error:
            if errors.is_lock_timeout(error):
                raise Locked from None
            raise
        # The commit needs the usual timeout, since all transactions that notify take turns at one lock.
        connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{DB_TIMEOUT_SECONDS}s'")

    def run(self, connection: Connection, writes: Sequence[Write]) -> None:
        """Execute the writes in a transaction that the caller has begun."""
        for write in writes:
            if not write.may_conflict:
                self._execute(connection, write.statement, write.rows)
                continue
            with errors.key_violation_is_conflict():
                if self._execute(connection, write.statement, write.rows).rowcount < len(write.rows):
                    self._check_revision(connection)
                    raise Conflict

    def check_writable(self, no_op_write: Executable) -> None:
        """Raise Unavailable if the database is full or read-only, which reads alone would not reveal.

        Anybody can request this check, so a success is cached for a second.
        """
        if time.monotonic() > self._writable_until:
            self.write([Write(no_op_write)])
            self._writable_until = time.monotonic() + 1

    def close(self) -> None:
        """Close every file and connection. The next use opens them again."""
        self.engine.dispose()
        self._write_lock.close()

    def reset_after_fork(self) -> None:
        """Forget the connections and files inherited from the parent process, without closing them."""
        self.engine.dispose(close=False)
        self._write_lock = WriteLock(self.engine.url.database if self.is_sqlite else None)

    def _check_revision(self, connection: Connection) -> None:
        if not self._execute(connection, _IS_NOT_NEWER, [{}]).fetchone()[0]:
            self._log_unavailable("it is newer than this program. Upgrade Kockapóker.")
            raise Unavailable(
                _(
                    "The database has been upgraded for a newer release. Send the same request again when "
                    "this server has been upgraded too."
                )
            )

    def _checkout(self, connect: Callable[[], T]) -> T:
        started = time.monotonic()
        if started < self._fail_fast_until:
            raise self._unavailable(TimeoutError("connecting timed out a moment ago"))
        try:
            return connect()
        except self._errors as error:
            # After a slow failure, fail the queued requests at once instead of making each wait as long.
            if time.monotonic() - started > 1:
                self._fail_fast_until = time.monotonic() + 1
            raise self._unavailable(error) from None

    def _execute(self, connection: Any, statement: Statement, rows: Rows) -> Any:
        if isinstance(statement, Precompiled):
            raw = connection.connection if isinstance(connection, Connection) else connection
            return statement.execute(raw.cursor(), self.engine.dialect, rows)
        return connection.execute(statement, rows, execution_options={"preserve_rowcount": True})

    def _translate(self, error: Exception, connection: Connection) -> Exception:
        if errors.is_conflict(error):
            return Conflict()
        if not errors.is_outage(error, self._driver):
            return StatementBug(f"{errors.describe(error)}\n{getattr(error, 'statement', '')}")
        connection.invalidate()
        return self._unavailable(error)

    def _unavailable(self, error: BaseException) -> Unavailable:
        self._log_unavailable(errors.describe(error))
        return Unavailable(_("The database is not available. Send the same request again in a moment."))

    def _log_unavailable(self, cause: str) -> None:
        self._writable_until = 0.0
        if time.monotonic() > self._next_error_log_at:
            self._next_error_log_at = time.monotonic() + 5
            log.error("The database is unavailable: %s", cause)
