"""PostgreSQL connections with timeouts, so that a hung server or a frozen instance cannot block for ever."""

from typing import Any

import psycopg
from sqlalchemy.exc import DisconnectionError

from kockapoker.store.db.timeouts import DB_TIMEOUT_SECONDS, POSTGRES_TIMEOUT_SETTINGS

_REPLY_SECONDS = DB_TIMEOUT_SECONDS + 2  # This is longer so that PostgreSQL ends a lock wait by itself.
_PREPARE_THRESHOLD = 5  # This is psycopg's default.


class _Connection(psycopg.Connection[Any]):
    def wait(self, generator: Any, *arguments: Any, **options: Any) -> Any:  # type: ignore[override]
        """Add a timeout to every exchange with the server. psycopg has no setting for this."""
        return super().wait(generator, *arguments, **{"timeout": _REPLY_SECONDS} | options)


def connect(dialect: object, record: Any, arguments: list[Any], options: dict[str, Any]) -> _Connection:
    """Open a connection. This handles SQLAlchemy's `do_connect` event."""
    connection = _Connection.connect(*arguments, **options, autocommit=True)
    # A pooler reports a made-up process id when a client connects.
    is_direct = connection.execute("SELECT pg_backend_pid()").fetchone() == (connection.info.backend_pid,)
    record.info["is_pooled"] = not is_direct
    if is_direct:
        connection.execute("; ".join(f"SET {each}" for each in POSTGRES_TIMEOUT_SETTINGS))
        connection.prepare_threshold = _PREPARE_THRESHOLD
    return connection


def check_open(connection: _Connection, record: object, proxy: object) -> None:
    """Detect a closed connection without a round trip. This handles the pool's `checkout` event."""
    try:
        connection.pgconn.consume_input()  # This reads the server's final error message.
        connection.pgconn.consume_input()  # This reads the end of the stream.
    except psycopg.OperationalError:
        raise DisconnectionError from None
