"""Creating and configuring SQLAlchemy engines for SQLite and PostgreSQL."""

import os
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from sqlalchemy import URL, Connection, Engine, create_engine, event

from kockapoker.store.db.timeouts import DB_TIMEOUT_SECONDS, POSTGRES_TIMEOUT_SETTINGS

MAX_CONNECTIONS = 16  # This limit is per process.
_MIN_SQLITE_VERSION = (3, 35)  # This added RETURNING.

# With these, an unreachable database host causes an error instead of an endless wait.
_POSTGRES_DEFAULTS = {
    "connect_timeout": "3",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "10000",
    "client_encoding": "utf8",
    "application_name": "kockapoker",
}


def is_sqlite(url: URL) -> bool:
    return url.get_backend_name() == "sqlite"


def describe(url: URL) -> str:
    """Return the database's location for messages, without its password."""
    if is_sqlite(url):
        return str(url.database)
    location = {name: value for name, value in url.query.items() if name in ("host", "port")}
    return unquote(url.set(drivername="postgresql", query=location).render_as_string(hide_password=True))


def make_engine(url: URL, limit_waits: bool = False) -> Engine:
    """Create an engine in autocommit mode. Callers send BEGIN themselves, as SQLite needs BEGIN IMMEDIATE."""
    options: dict[str, Any] = {
        "isolation_level": "AUTOCOMMIT",
        "pool_size": 8,
        "max_overflow": MAX_CONNECTIONS - 8,
        "pool_timeout": DB_TIMEOUT_SECONDS,
        "pool_use_lifo": True,
        "pool_reset_on_return": None,
        "hide_parameters": True,  # Parameters contain seeds and names.
    }
    if is_sqlite(url):
        engine = create_engine(
            url, paramstyle="named", connect_args={"timeout": DB_TIMEOUT_SECONDS}, **options
        )
        event.listen(engine, "connect", _set_up_sqlite)
        return engine
    url = url.set(query={**_POSTGRES_DEFAULTS, **_primary_only(url), **url.query})
    # Behind a pooler, the next statement may run on a connection that lacks the prepared statement.
    engine = create_engine(url, connect_args={"prepare_threshold": None}, **options)
    if limit_waits:
        from kockapoker.store.db import postgres

        postgres.limit_waits(engine)
    return engine


def is_pooled(connection: Connection) -> bool:
    """Return whether the connection goes to a pooler such as PgBouncer, which keeps no session state."""
    return bool(connection.info.get("is_pooled"))


def begin_writing(connection: Connection) -> None:
    if is_pooled(connection):
        connection.exec_driver_sql(
            "; ".join(["BEGIN", *(f"SET LOCAL {each}" for each in POSTGRES_TIMEOUT_SETTINGS)])
        )
    else:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.dialect.name == "sqlite" else "BEGIN")


def create_sqlite_file(path: Path) -> None:
    """Create the database file, readable by its owner only, since it holds the seeds of running games."""
    _check_sqlite_version()
    path.parent.mkdir(parents=True, exist_ok=True)
    # Never open an existing file, because closing it would release the locks that SQLite holds on it.
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))


def switch_to_wal(path: Path) -> None:
    """Turn on write-ahead logging. It ignores the busy timeout, so processes that start together retry."""
    deadline = time.monotonic() + 2 * DB_TIMEOUT_SECONDS
    while True:
        try:
            with closing(sqlite3.connect(path)) as connection:
                connection.execute("PRAGMA journal_mode=WAL")
                return
        except sqlite3.OperationalError as error:
            if "locked" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _primary_only(url: URL) -> dict[str, str]:
    """Return the option that skips the standbys among several hosts. libpq takes the first that answers."""
    query = url.normalized_query
    hosts = query.get("host") or query.get("hostaddr") or [url.host or os.environ.get("PGHOST", "")]
    return {"target_session_attrs": "read-write"} if "," in ",".join(hosts) else {}


def _check_sqlite_version() -> None:
    if sqlite3.sqlite_version_info < _MIN_SQLITE_VERSION:
        needed = ".".join(map(str, _MIN_SQLITE_VERSION))
        raise sqlite3.NotSupportedError(
            f"SQLite {needed} or later is needed, and this Python has {sqlite3.sqlite_version}. "
            "Upgrade SQLite, or use PostgreSQL."
        )


def _set_up_sqlite(connection: sqlite3.Connection, record: object) -> None:
    _check_sqlite_version()
    # Without fullfsync, a sync on macOS only reaches the disk's cache. Other systems ignore it.
    for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON", "fullfsync=ON"):
        connection.execute(f"PRAGMA {pragma}")
