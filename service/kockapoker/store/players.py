"""Registered players."""

from typing import NamedTuple

from sqlalchemy import bindparam, delete, insert, select, update

from kockapoker.store.database import Database, Write
from kockapoker.store.errors import key_violation_is_conflict
from kockapoker.store.schema import players


class Player(NamedTuple):
    id: str
    name: str
    token_hash: str


_PLAYERS = select(players.c.id, players.c.name, players.c.token_hash)
_BY_ID = _PLAYERS.where(players.c.id == bindparam("id"))
_BY_TOKEN = _PLAYERS.where(players.c.token_hash == bindparam("token_hash"))


def find(db: Database, player_id: str) -> Player | None:
    return next(map(Player._make, db.read(_BY_ID, id=player_id)), None)


def find_by_token(db: Database, token_hash: str) -> Player | None:
    return next(map(Player._make, db.read(_BY_TOKEN, token_hash=token_hash)), None)


def add(db: Database, player: Player, now: str) -> None:
    with db.begin() as connection:
        connection.execute(insert(players).values(**player._asdict(), created_at=now))


def change(db: Database, player: Player, **values: str) -> None:
    """A Conflict if their token was replaced meanwhile, or if somebody else has taken the new one."""
    own = update(players).where(players.c.id == player.id, players.c.token_hash == player.token_hash)
    db.write([Write(own.values(values), may_conflict=True)])


def remove(db: Database, player_id: str) -> None:
    """With their statistics. A Conflict while any game still holds their name."""
    with db.begin() as connection, key_violation_is_conflict():
        connection.execute(delete(players).where(players.c.id == player_id))
