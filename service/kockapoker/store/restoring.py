"""The files of a restore: a draft that is made from the backup, and the SQLite database that it replaces.

The database is overwritten last, in one transaction. An interrupted restore thus leaves either the old
content or the finished draft, and both record the same erasures.
"""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

from sqlalchemy import URL, delete, select
from sqlalchemy.dialects.sqlite import insert

from kockapoker.rules.game import Status
from kockapoker.settings import SetupError
from kockapoker.store.db.database import Database, Write
from kockapoker.store.db.engines import create_sqlite_file
from kockapoker.store.db.revisions import KNOWN
from kockapoker.store.exclusive_lock import lock_exclusively
from kockapoker.store.migrate import migrate
from kockapoker.store.schema import erasures, games, players, sessions

_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_ENDED = (Status.FINISHED, Status.ABANDONED)


@contextmanager
def draft_from(backup: Path, database: Path) -> Iterator[URL]:
    """Yield a checked and migrated copy of the backup, in a temporary folder beside the database."""
    if not backup.is_file():
        raise SetupError(f"There is no backup at {backup}.")
    if database.exists() and backup.samefile(database):
        raise SetupError(f"{backup} is the database itself. Name a backup of it.")
    database.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=database.parent, prefix=_draft_prefix(database)) as folder:
        draft = Path(folder, "draft")
        shutil.copyfile(backup, draft)
        # The files that an earlier restore kept may include a log.
        if (log := _log_of(backup.resolve())).exists():
            shutil.copyfile(log, _log_of(draft))
        if fault := _fault_of(draft):
            raise SetupError(f"Cannot restore {backup}: {fault}. Nothing was changed.")
        url = URL.create("sqlite", database=str(draft))
        migrate(url)
        yield url


def _fault_of(draft: Path) -> str | None:
    try:
        with closing(sqlite3.connect(draft)) as connection:
            tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            if not {("games",), ("alembic_version",)} <= set(tables):
                return "it holds no Kockapóker tables"
            if connection.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
                return "it is damaged"
            revisions = connection.execute("SELECT version_num FROM alembic_version").fetchall()
    except sqlite3.DatabaseError as error:
        if not _is_damage(error):
            raise
        return f"it is damaged, or is no SQLite file ({error})"
    if any(revision not in KNOWN for (revision,) in revisions):
        return "it is newer than this program, so upgrade Kockapóker first"
    return None


def open_game_ids(db: Database) -> list[str]:
    return [game_id for (game_id,) in db.read(select(games.c.id).where(games.c.status.not_in(_ENDED)))]


def public_player_ids(db: Database) -> list[str]:
    return [player_id for (player_id,) in db.read(select(players.c.id).where(players.c.public == 1))]


def record_erasures(db: Database, player_ids: Sequence[str]) -> None:
    if rows := [{"player_id": player_id} for player_id in player_ids]:
        db.write([Write(insert(erasures).on_conflict_do_nothing(), rows)])


def end_sessions(db: Database) -> None:
    db.write([Write(delete(sessions))])


class ReplacedDatabase:
    """The database that a restore replaces, which may be missing or damaged. It is locked while open."""

    def __init__(self, path: Path, draft: URL) -> None:
        self._path, self._draft = path, Path(str(draft.database))
        self._copies = self._draft.with_name("replaced")
        self.is_damaged = False

    def __enter__(self) -> "ReplacedDatabase":
        create_sqlite_file(self._path)
        with ExitStack() as opened:
            # Closing any handle of a file releases SQLite's lock on it, so this one outlives the connection.
            file = opened.enter_context(self._path.open("rb"))
            self._connection = opened.enter_context(closing(sqlite3.connect(self._path)))
            if self._path.stat().st_size:
                self._lock()
                self._copy_files(file)
            else:  # SQLite deletes the log of an empty file as it opens it.
                self._copy_files(file)
                self._lock()
            self._opened = opened.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._opened.close()

    def erased_player_ids(self) -> list[str]:
        if not self._has_table("erasures"):
            return []
        # A damaged table may point to another table's rows, and those players must not be erased.
        if self._read("PRAGMA integrity_check(erasures)") != ["ok"]:
            self.is_damaged = True
            return []
        return self._read("SELECT player_id FROM erasures")

    def ended_among(self, game_ids: Sequence[str]) -> list[str]:
        return self._among(game_ids, "games", "status IN (?, ?)", *_ENDED)

    def private_among(self, player_ids: Sequence[str]) -> list[str]:
        return self._among(player_ids, "players", "NOT public")

    def keep_files(self) -> Path | None:
        """Put the files, as they were found, in a new folder beside the database. Return it, if any."""
        if not any(self._copies.iterdir()):
            return None
        name = f"before-restore-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
        return self._copies.rename(self._path.with_name(name))

    def overwrite(self) -> None:
        """Replace the content with the draft's. The file stays, with its owner and its permissions."""
        with closing(sqlite3.connect(f"{self._draft.as_uri()}?mode=rw", uri=True)) as draft:
            draft.execute("VACUUM")  # Unused parts of its pages may hold erased names.
            try:
                self._connection.execute("PRAGMA journal_mode=DELETE")  # This merges and removes the log.
                draft.backup(self._connection)
            except sqlite3.DatabaseError as error:
                if not _is_damage(error):
                    raise
                self._start_from_empty_file()
                draft.backup(self._connection)
        Path(f"{self._path}-shm").unlink(missing_ok=True)

    def _start_from_empty_file(self) -> None:
        self._connection.close()
        os.truncate(self._path, 0)
        self._connection = self._opened.enter_context(closing(sqlite3.connect(self._path)))
        lock_exclusively(self._connection, str(self._path))

    def _lock(self) -> None:
        try:
            lock_exclusively(self._connection, str(self._path))
        except sqlite3.DatabaseError as error:
            if not _is_damage(error):
                raise
            self.is_damaged = True
        # A restore that was killed has left its draft, which may hold erased names.
        for folder in self._path.parent.iterdir():
            if folder.name.startswith(_draft_prefix(self._path)) and folder != self._draft.parent:
                shutil.rmtree(folder)

    def _copy_files(self, file: IO[bytes]) -> None:
        self._copies.mkdir(0o700)
        if self._path.stat().st_size:
            _save(file, self._copies / self._path.name)
        if (log := _log_of(self._path)).exists() and log.stat().st_size:
            with log.open("rb") as log_file:
                _save(log_file, self._copies / log.name)

    def _among(self, ids: Sequence[str], table: str, condition: str, *values: str) -> list[str]:
        """Return the ids whose rows meet the condition here. A damaged row does not hide the others."""
        query = f"SELECT id FROM {table} WHERE id = ? AND {condition}"
        return [each for each in ids if self._read(query, each, *values)] if self._has_table(table) else []

    def _has_table(self, name: str) -> bool:
        return bool(self._read("SELECT name FROM sqlite_master WHERE type = 'table' AND name = ?", name))

    def _read(self, query: str, *values: str) -> list[Any]:
        """Return a query's only column, or nothing if it cannot be read."""
        try:
            return [value for (value,) in self._connection.execute(query, values)]
        except sqlite3.DatabaseError:
            self.is_damaged = True
            return []


def _save(source: IO[bytes], path: Path) -> None:
    path.touch(0o600)
    with path.open("wb") as copy:
        shutil.copyfileobj(source, copy)
        copy.flush()
        os.fsync(copy.fileno())


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(_DAMAGE)


def _log_of(database: Path) -> Path:
    return Path(f"{database}-wal")


def _draft_prefix(database: Path) -> str:
    return f".restoring-{database.name}-"
