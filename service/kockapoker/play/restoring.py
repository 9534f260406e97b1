"""Restoring a SQLite backup. It undoes no erasure, makes no player public, and reopens no game."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import URL

from kockapoker.play import players, queries
from kockapoker.play.commit import commit
from kockapoker.play.service import Service, now
from kockapoker.rules import endings
from kockapoker.rules.events import Change
from kockapoker.settings import SetupError
from kockapoker.solver.value_tables import ValueTables
from kockapoker.store import restoring
from kockapoker.store.db.database import Database
from kockapoker.store.db.engines import is_sqlite
from kockapoker.store.players import find as find_player


class Restored(NamedTuple):
    erased_players: int
    abandoned_games: int
    kept_in: Path | None  # This folder has the replaced files, if there were any.
    was_damaged: bool  # If true, some erasures and ended games may have been missed.


def restore(url: URL, backup: Path, value_tables: ValueTables) -> Restored:
    """Replace the database with a backup. If this is interrupted, calling it again finishes the job."""
    if not is_sqlite(url):
        raise SetupError("restore is for SQLite. For PostgreSQL, use pg_restore: see docs/backups.md.")
    path = Path(str(url.database))
    try:
        with restoring.draft_from(backup, path) as draft, restoring.ReplacedDatabase(path, draft) as replaced:
            with closing(Database(draft)) as db:
                service = Service(db, value_tables)
                # Games come first, since an erasure resigns a seat, and that could decide one.
                ended = replaced.ended_among(restoring.open_game_ids(db))
                for game_id in ended:
                    _abandon(service, game_id)
                erased = _repeat_erasures(service, replaced.erased_player_ids())
                for player_id in replaced.private_among(restoring.public_player_ids(db)):
                    players.change_as_operator(db, player_id, public=False)
                restoring.end_sessions(db)
            kept_in = replaced.keep_files()
            replaced.overwrite()
    except (OSError, sqlite3.Error) as error:
        raise SetupError(f"Cannot restore {backup} to {path}: {error}") from None
    return Restored(erased, len(ended), kept_in, replaced.is_damaged)


def _abandon(service: Service, game_id: str) -> None:
    stored = queries.for_change(service.db, game_id)
    commit(service, stored.game, endings.end_early(Change(stored.game, now())), stored.hashes)


def _repeat_erasures(service: Service, player_ids: Sequence[str]) -> int:
    """Erase those of the players whom the backup has, and return their number."""
    present = [player_id for player_id in player_ids if find_player(service.db, player_id)]
    for player_id in present:
        players.erase(service, player_id)
    restoring.record_erasures(service.db, player_ids)  # Another backup may have the others.
    return len(present)
