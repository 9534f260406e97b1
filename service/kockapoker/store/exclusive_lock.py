"""SQLite's exclusive lock, for the commands that must have the database to themselves."""

import sqlite3

from kockapoker.settings import SetupError

_WAIT_MS = 1000  # A stopped server's workers take a moment to exit.


def lock_exclusively(connection: sqlite3.Connection, name: str) -> None:
    """Lock the database until the connection closes, or raise SetupError.

    With a write-ahead log, any other open connection prevents this, so an idle server is noticed too.
    """
    connection.execute(f"PRAGMA busy_timeout={_WAIT_MS}")
    connection.execute("PRAGMA locking_mode=EXCLUSIVE")
    try:
        connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise
        raise SetupError(
            f"The database {name} is in use. Stop the service, and any other program that has it open. "
            "Nothing was changed."
        ) from None
    connection.rollback()
