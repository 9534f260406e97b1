"""Connecting to PostgreSQL so that neither a hung server nor a frozen instance holds a request for ever."""

from typing import Any

import psycopg

from kockapoker.store.engines import PATIENCE

_REPLY_SECONDS = PATIENCE + 2  # longer, so that PostgreSQL ends a lock wait by itself


class _Connection(psycopg.Connection[Any]):
    def wait(self, generator: Any, *arguments: Any, **options: Any) -> Any:  # type: ignore[override]
        """Every exchange with the server passes through here, and psycopg has no setting for its timeout."""
        return super().wait(generator, *arguments, **{"timeout": _REPLY_SECONDS} | options)


def connect(dialect: object, record: object, arguments: list[Any], options: dict[str, Any]) -> _Connection:
    """For SQLAlchemy's `do_connect` event."""
    connection = _Connection.connect(*arguments, **options, autocommit=True)
    for setting in ("lock_timeout", "idle_in_transaction_session_timeout"):
        connection.execute(f"SET {setting} = '{PATIENCE}s'")
    return connection
