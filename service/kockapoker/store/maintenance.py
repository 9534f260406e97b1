"""What an operator does to a whole database: back it up, copy it, purge it."""

import os
import sqlite3
import tempfile
import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Select, delete, func, insert, inspect, select

from kockapoker.settings import SetupError
from kockapoker.store.db.database import Database
from kockapoker.store.db.engines import begin_writing, describe, is_sqlite
from kockapoker.store.migrate import as_setup_errors, check_current, connect, migrate
from kockapoker.store.schema import events, games, metadata

_ROWS_AT_ONCE = 2000
_GAMES_PER_BATCH = 50  # short transactions, so that play goes on beside a purge


def backup(url: URL, target: Path) -> None:
    """A whole, consistent copy in one file, even while games are played."""
    if not is_sqlite(url):
        raise SetupError(
            "backup is for SQLite. For PostgreSQL, use pg_dump: pg_dump -Fc -f FILE DATABASE_URL"
        )
    if target.exists():
        raise SetupError(f"{target} exists already. Choose another name, or remove it first.")
    _check_exists(url)
    try:
        # Under its real name only once it is whole.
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
    """One moment of the source, in one transaction of the target. Gives the rows of each table."""
    with _open(source_url) as source:
        migrate(target_url)
        with connect(target_url) as target:
            source.exec_driver_sql(
                "BEGIN" if is_sqlite(source_url) else "BEGIN ISOLATION LEVEL REPEATABLE READ"
            )
            begin_writing(target)
            if any(target.execute(select(table).limit(1)).first() for table in metadata.sorted_tables):
                raise SetupError(f"The database {describe(target_url)} is not empty. Copy into an empty one.")
            copied = dict.fromkeys(metadata.tables, 0)
            for table in metadata.sorted_tables:
                for rows in _pages(source, table.name):
                    target.execute(insert(table), rows)
                    copied[table.name] += len(rows)
            target.commit()
    return copied


def purge(url: URL, unchanged_since: str, dry_run: bool, statuses: Collection[str] = ()) -> Counter[str]:
    """Gives the number of games, events and retry records that went, or would go."""
    removed = Counter(games=0, events=0, retries=0)
    old = [games.c.updated_at < unchanged_since, *([games.c.status.in_(statuses)] if statuses else [])]
    with _open(url) as connection:  # which may take longer than a server's statement
        ids = connection.scalars(select(games.c.id).where(*old)).all()
    with closing(Database(url)) as db:
        for start in range(0, len(ids), _GAMES_PER_BATCH):
            # Asked again under the lock, since a game may have moved meanwhile.
            batch = select(games.c.id).where(games.c.id.in_(ids[start : start + _GAMES_PER_BATCH]), *old)
            begun = time.monotonic()
            removed.update(_purge_batch(db, batch, dry_run))
            if not dry_run:  # the lock has no queue: without a pause, waiting moves would seldom find it free
                time.sleep(time.monotonic() - begun)
    return removed


def _purge_batch(db: Database, batch: Select[Any], dry_run: bool) -> dict[str, int]:
    with db.connect() if dry_run else db.begin() as connection:
        going = connection.scalars(batch if dry_run else batch.with_for_update()).all()
        counting = select(func.count(), func.count(events.c.retry_key)).where(events.c.game_id.in_(going))
        event_count, retry_count = connection.execute(counting).one()
        if not dry_run:
            connection.execute(delete(games).where(games.c.id.in_(going)))
    return {"games": len(going), "events": event_count, "retries": retry_count}


def check_ready(url: URL) -> None:
    """That the database is there, and of this release."""
    with _open(url):
        pass


def create_if_new(url: URL) -> bool:
    """Never upgrades one, since an older release may still be serving from it."""
    if not is_sqlite(url) or os.path.exists(str(url.database)):
        with connect(url) as connection:
            if inspect(connection).has_table("games"):
                return False
    migrate(url)
    return True


def _pages(connection: Connection, name: str) -> Iterator[list[dict[str, object]]]:
    """A table, never all in memory."""
    statement = select(metadata.tables[name]).execution_options(yield_per=_ROWS_AT_ONCE)
    with as_setup_errors(connection.engine.url):  # or a damaged source would be blamed on the target
        for rows in connection.execute(statement).mappings().partitions():
            yield list(map(dict, rows))


def _check_exists(url: URL) -> None:
    if is_sqlite(url) and not os.path.isfile(str(url.database)):
        raise SetupError(f"There is no database at {describe(url)}. Set KOCKAPOKER_DATABASE_URL to yours.")


@contextmanager
def _open(url: URL) -> Iterator[Connection]:
    _check_exists(url)
    with connect(url) as connection:
        check_current(connection)
        yield connection
