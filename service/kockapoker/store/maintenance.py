"""The operator's commands for a whole database: backup, copy and purge."""

import os
import sqlite3
import tempfile
import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    BigInteger,
    Connection,
    Row,
    Select,
    delete,
    func,
    insert,
    inspect,
    literal_column,
    select,
)

from kockapoker.settings import SetupError
from kockapoker.store.db.database import Database
from kockapoker.store.db.engines import begin_writing, describe, is_sqlite
from kockapoker.store.exclusive_lock import lock_exclusively
from kockapoker.store.migrate import as_setup_errors, check_current, connect, migrate
from kockapoker.store.schema import events, games, metadata

_ROWS_PER_BATCH = 2000
_GAMES_PER_BATCH = 50  # Transactions stay short so that games can be played during a purge.


def backup(url: URL, target: Path) -> None:
    """Write a consistent copy of the database to one file, even while games are being played."""
    if not is_sqlite(url):
        raise SetupError(
            "backup is for SQLite. For PostgreSQL, use pg_dump: pg_dump -Fc -f FILE DATABASE_URL"
        )
    if target.exists():
        raise SetupError(f"{target} exists already. Choose another name, or remove it first.")
    _check_exists(url)
    try:
        # The file gets its final name only when it is complete.
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600)
            with closing(sqlite3.connect(str(url.database))) as live, closing(sqlite3.connect(draft)) as copy:
                if not live.execute("SELECT 1 FROM sqlite_master WHERE name = 'games'").fetchall():
                    raise SetupError(f"{describe(url)} holds no Kockapóker tables. Is it the right file?")
                live.backup(copy)
                copy.execute("PRAGMA journal_mode=DELETE")
            os.replace(draft, target)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise SetupError(f"Cannot back up {describe(url)} to {target}: {cause}") from None


def copy(source_url: URL, target_url: URL) -> dict[str, int]:
    """Copy everything in one transaction, and return each table's number of rows.

    A SQLite source is locked meanwhile. If a PostgreSQL source changes, the copy is rolled back.
    """
    if source_url == target_url:
        raise SetupError(f"The database {describe(target_url)} is the source. Copy into an empty one.")
    with _open(source_url) as source:
        if is_sqlite(source_url):
            driver: Any = source.connection.driver_connection
            lock_exclusively(driver, describe(source_url))
        migrate(target_url)
        before = _begin_snapshot(source)
        with connect(target_url) as target:
            begin_writing(target)
            if any(target.execute(select(table).limit(1)).first() for table in metadata.sorted_tables):
                raise SetupError(f"The database {describe(target_url)} is not empty. Copy into an empty one.")
            copied = dict.fromkeys(metadata.tables, 0)
            for table in metadata.sorted_tables:
                for rows in _pages(source, table.name):
                    target.execute(insert(table), rows)
                    copied[table.name] += len(rows)
            if _begin_snapshot(source) != before:
                raise SetupError(
                    f"The database {describe(source_url)} changed during the copy, so nothing was copied. "
                    "Stop the service, and try again."
                )
            target.commit()
    return copied


def _begin_snapshot(connection: Connection) -> list[Row[Any]]:
    """Begin a read transaction on PostgreSQL, and return a fingerprint that any write changes.

    PostgreSQL stamps each version of a row with its transaction's id. A locked SQLite file cannot change.
    """
    if is_sqlite(connection.engine.url):
        return []
    with as_setup_errors(connection.engine.url):
        connection.rollback()  # This ends an earlier snapshot.
        connection.exec_driver_sql("BEGIN ISOLATION LEVEL REPEATABLE READ")
        fingerprint = select(func.count(), func.sum(literal_column("xmin::text::bigint", BigInteger)))
        return [connection.execute(fingerprint.select_from(table)).one() for table in metadata.sorted_tables]


def purge(url: URL, unchanged_since: str, dry_run: bool, statuses: Collection[str] = ()) -> Counter[str]:
    """Delete old games. Return how many games, events and idempotency records were, or would be, deleted."""
    removed = Counter(games=0, events=0, retries=0)
    old = [games.c.updated_at < unchanged_since, *([games.c.status.in_(statuses)] if statuses else [])]
    with _open(url) as connection:  # This connection has no timeout, since the query may be slow.
        ids = connection.scalars(select(games.c.id).where(*old)).all()
    with closing(Database(url)) as db:
        for start in range(0, len(ids), _GAMES_PER_BATCH):
            # The conditions are checked again under the lock, since a game may have changed in the meantime.
            batch = select(games.c.id).where(games.c.id.in_(ids[start : start + _GAMES_PER_BATCH]), *old)
            started = time.monotonic()
            removed.update(_purge_batch(db, batch, dry_run))
            # The lock has no queue, so without a pause waiting moves would seldom find it free.
            if not dry_run:
                time.sleep(time.monotonic() - started)
    return removed


def _purge_batch(db: Database, batch: Select[Any], dry_run: bool) -> dict[str, int]:
    with db.connect() if dry_run else db.begin() as connection:
        game_ids = connection.scalars(batch if dry_run else batch.with_for_update()).all()
        counting = select(func.count(), func.count(events.c.retry_key)).where(events.c.game_id.in_(game_ids))
        event_count, retry_count = connection.execute(counting).one()
        if not dry_run:
            connection.execute(delete(games).where(games.c.id.in_(game_ids)))
    return {"games": len(game_ids), "events": event_count, "retries": retry_count}


def check_ready(url: URL) -> None:
    """Raise SetupError unless the database exists and has this release's schema."""
    with _open(url):
        pass


def create_if_new(url: URL) -> bool:
    """Create the schema if there is none. Never upgrade one, since an older release may still use it."""
    if not is_sqlite(url) or os.path.exists(str(url.database)):
        with connect(url) as connection:
            if inspect(connection).has_table("games"):
                return False
    migrate(url)
    return True


def _pages(connection: Connection, name: str) -> Iterator[list[dict[str, object]]]:
    """Yield a table's rows in batches, without loading it all into memory."""
    statement = select(metadata.tables[name]).execution_options(yield_per=_ROWS_PER_BATCH)
    with as_setup_errors(connection.engine.url):  # Otherwise an error in the source would name the target.
        for rows in connection.execute(statement).mappings().partitions():
            yield list(map(dict, rows))


def _check_exists(url: URL) -> None:
    if is_sqlite(url) and not os.path.isfile(str(url.database)):
        raise SetupError(
            f"There is no database at {describe(url)}. Set KOCKAPOKER_DATABASE_URL to yours, "
            "or create one with `kockapoker migrate`."
        )


@contextmanager
def _open(url: URL) -> Iterator[Connection]:
    _check_exists(url)
    with connect(url) as connection:
        check_current(connection)
        yield connection
