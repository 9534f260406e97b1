"""PostgreSQL connections with timeouts, so that a hung server or a frozen instance cannot block for ever."""

from functools import partial
from typing import Any

import psycopg
from sqlalchemy import Engine, event
from sqlalchemy.exc import DisconnectionError

from kockapoker.store.db.timeouts import POSTGRES_TIMEOUT_SETTINGS
from kockapoker.store.db.watchdog import Connection, Watchdog

_PREPARE_THRESHOLD = 5  # This is psycopg's default.


def limit_waits(engine: Engine) -> None:
    """Limit every wait on the engine's connections, from when one leaves the pool until it returns."""
    watchdog = Watchdog()
    event.listen(engine, "do_connect", partial(_connect, watchdog))
    event.listen(engine, "checkout", partial(_check_out, watchdog))
    for name in ("checkin", "close", "detach"):
        event.listen(engine, name, watchdog.unwatch)


def _connect(
    watchdog: Watchdog, dialect: object, record: Any, arguments: list[Any], options: dict[str, Any]
) -> Connection:
    connection = psycopg.connect(*arguments, **options, autocommit=True)
    watchdog.watch(connection)
    # A pooler reports a made-up process id when a client connects.
    is_direct = connection.execute("SELECT pg_backend_pid()").fetchone() == (connection.info.backend_pid,)
    record.info["is_pooled"] = not is_direct
    if is_direct:
        connection.execute("; ".join(f"SET {each}" for each in POSTGRES_TIMEOUT_SETTINGS))
        connection.prepare_threshold = _PREPARE_THRESHOLD
    return connection


def _check_out(watchdog: Watchdog, connection: Connection, record: object, proxy: object) -> None:
    """Detect a closed connection without a round trip, and start the time limit of an open one."""
    try:
        connection.pgconn.consume_input()  # This reads the server's final error message.
        connection.pgconn.consume_input()  # This reads the end of the stream.
    except psycopg.OperationalError:
        raise DisconnectionError from None
    watchdog.watch(connection)
