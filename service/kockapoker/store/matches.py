"""The games that matchmaking is filling. A game's row is deleted when it stops waiting (see `saving.py`)."""

from sqlalchemy import bindparam, insert, select

from kockapoker.store.db.database import Database, Write
from kockapoker.store.documents import load_game, load_hashes
from kockapoker.store.games import StoredGame
from kockapoker.store.schema import games, waiting_matches

_WAITING = (
    select(games.c.state, games.c.locks)
    .join_from(waiting_matches, games)
    .where(waiting_matches.c.match_key == bindparam("match_key"))
)


def find_waiting(db: Database, match_key: str) -> StoredGame | None:
    for state, locks in db.read(_WAITING, match_key=match_key):
        return StoredGame(load_game(db, state), load_hashes(locks), None)
    return None


def waiting_write(match_key: str, game_id: str) -> Write:
    """Return the write that offers a new game to later callers. It conflicts if another game came first."""
    return Write(insert(waiting_matches), [{"match_key": match_key, "game_id": game_id}], may_conflict=True)
