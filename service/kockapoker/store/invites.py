"""Finding a game by its invite code alone."""

from sqlalchemy import bindparam, insert, select

from kockapoker.store.db.database import Database, Write
from kockapoker.store.schema import invites

_BY_CODE = select(invites.c.game_id).where(invites.c.code_hash == bindparam("code_hash"))


def find_game_id(db: Database, code_hash: str) -> str | None:
    return next((game_id for (game_id,) in db.read(_BY_CODE, code_hash=code_hash)), None)


def add_write(code_hash: str, game_id: str) -> Write:
    """Return the write that lists a new game's code. It conflicts if another game has that code."""
    return Write(insert(invites), [{"code_hash": code_hash, "game_id": game_id}], may_conflict=True)
