"""Connecting to PostgreSQL so that neither a hung server nor a frozen instance holds a request for ever."""

from typing import Any

import psycopg
from sqlalchemy.exc import DisconnectionError

from kockapoker.store.db.timeouts import DB_TIMEOUT_SECONDS, POSTGRES_TIMEOUT_SETTINGS

_REPLY_SECONDS = DB_TIMEOUT_SECONDS + 2  # longer, so that PostgreSQL ends a lock wait by itself
_PREPARED_FROM = 5  # psycopg's default


class _Connection(psycopg.Connection[Any]):
    def wait(self, generator: Any, *arguments: Any, **options: Any) -> Any:  # type: ignore[override]
        """Every exchange with the server passes through here, and psycopg has no setting for its timeout."""
        return super().wait(generator, *arguments, **{"timeout": _REPLY_SECONDS} | options)


def connect(dialect: object, record: Any, arguments: list[Any], options: dict[str, Any]) -> _Connection:
    """For SQLAlchemy's `do_connect` event."""
    connection = _Connection.connect(*arguments, **options, autocommit=True)
    # A pooler greets its clients with a process id of its own making.
    is_direct = connection.execute("SELECT pg_backend_pid()").fetchone() == (connection.info.backend_pid,)
    record.info["is_pooled"] = not is_direct
    if is_direct:
        connection.execute("; ".join(f"SET {each}" for each in POSTGRES_TIMEOUT_SETTINGS))
        connection.prepare_threshold = _PREPARED_FROM
    return connection


def check_open(connection: _Connection, record: object, proxy: object) -> None:
    """For the pool's `checkout` event. It finds a closed connection without a round trip."""
    try:
        connection.pgconn.consume_input()  # the server's last words
        connection.pgconn.consume_input()  # and then the end
    except psycopg.OperationalError:
        raise DisconnectionError from None
