"""Emptying SQLite's write-ahead log, which holds earlier versions of changed rows."""

from kockapoker.store.db.database import Database

_WAIT_MS = 100  # Moves wait for as long as the checkpoint does.


def truncate(db: Database) -> bool:
    """Copy the log into the database file and empty it. Return False if another connection prevented that."""
    with db.connect() as connection:
        run = connection.exec_driver_sql
        run("PRAGMA wal_checkpoint(PASSIVE)").close()  # This does most of the copying, and blocks no writer.
        usual_wait_ms = run("PRAGMA busy_timeout").scalar_one()
        run(f"PRAGMA busy_timeout={_WAIT_MS}")
        try:
            return not run("PRAGMA wal_checkpoint(TRUNCATE)").one().busy
        finally:
            run(f"PRAGMA busy_timeout={usual_wait_ms}")
