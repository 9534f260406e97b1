"""Running the migrations, and checking a database's schema revision."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from sqlalchemy import URL, Connection, select, update
from sqlalchemy.exc import DBAPIError

from kockapoker.settings import SetupError
from kockapoker.store.db import engines, errors
from kockapoker.store.db.database import Database
from kockapoker.store.db.revisions import KNOWN, LATEST, MIGRATIONS_FOLDER, alembic_version

_LOCK_NUMBER = 0x6B6F636B61  # Any number works, as long as all instances use the same one.
_REVISION = select(alembic_version)
_REWRITE_REVISION = update(alembic_version).values(version_num=alembic_version.c.version_num)


def is_current(db: Database) -> bool:
    """Return whether the schema is this release's. Raise Unavailable if it cannot be read or written."""
    try:
        if db.read(_REVISION) != [(LATEST,)]:
            return False
    except errors.StatementBug:  # The database has no tables.
        return False
    db.check_writable(_REWRITE_REVISION)
    return True


@contextmanager
def connect(url: URL) -> Iterator[Connection]:
    """Yield a connection for an operator's command, turning errors into SetupError.

    A transaction that is still open at the end is rolled back.
    """
    engine = engines.make_engine(url)
    try:
        with as_setup_errors(url), engine.connect() as connection:
            yield connection
    finally:
        engine.dispose()


def migrate(url: URL) -> str:
    """Upgrade the schema atomically, and return its revision. Several processes may call this at once."""
    _prepare(url)
    with connect(url) as connection:
        is_behind = _revision(connection) != LATEST
    if is_behind:
        with migration_transaction(url) as connection:
            _revision(connection)  # This raises if a newer release had the lock first.
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS_FOLDER).replace("%", "%%"))
            command.upgrade(config, "head")
    return LATEST


@contextmanager
def migration_transaction(url: URL) -> Iterator[Connection]:
    """Yield a transaction that holds the migration lock."""
    _prepare(url)
    with connect(url) as connection:
        run = connection.exec_driver_sql
        if engines.is_sqlite(url):
            # With foreign keys on, rebuilding a table would delete its child rows.
            run("PRAGMA foreign_keys=OFF")
            run("PRAGMA busy_timeout=600000")
            run("BEGIN IMMEDIATE")
        else:
            _check_encoding(connection)
            # At a stricter isolation level, a process that waited for the lock would not see the first one's
            # work.
            run("BEGIN ISOLATION LEVEL READ COMMITTED")
            run(f"SELECT pg_advisory_xact_lock({_LOCK_NUMBER})")
        yield connection
        connection.commit()


def _prepare(url: URL) -> None:
    if engines.is_sqlite(url):
        with as_setup_errors(url):
            engines.create_sqlite_file(Path(str(url.database)))
            engines.switch_to_wal(Path(str(url.database)))


def check_current(connection: Connection) -> None:
    if _revision(connection) != LATEST:
        where = engines.describe(connection.engine.url)
        raise SetupError(f"The database {where} is not up to date. Run `kockapoker migrate` first.")


def _check_encoding(connection: Connection) -> None:
    """Refuse an encoding that cannot store every name. SQL_ASCII works, since it stores bytes unchanged."""
    encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise SetupError(
            f"The database {engines.describe(connection.engine.url)} is encoded in {encoding}, "
            "which cannot hold every name. Make one with `createdb -E UTF8 -T template0`."
        )


def _revision(connection: Connection) -> str | None:
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision is not None and revision not in KNOWN:
        raise SetupError(
            f"The database {engines.describe(connection.engine.url)} is newer than this program: it is at "
            f"revision {revision}, and this program knows up to {LATEST}. Upgrade Kockapóker."
        )
    return revision


@contextmanager
def as_setup_errors(url: URL) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error, OSError) as error:
        raise SetupError(
            f"Cannot use the database {engines.describe(url)}: {errors.describe(error)}"
        ) from None
