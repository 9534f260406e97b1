"""Registered players."""

from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, update

from kockapoker.store.database import Database, Write
from kockapoker.store.saving import insert_row
from kockapoker.store.schema import players


class Player(NamedTuple):
    id: str
    name: str
    token_hash: str


_PLAYERS = select(players.c.id, players.c.name, players.c.token_hash)
_BY_ID = _PLAYERS.where(players.c.id == bindparam("id"))
_BY_TOKEN = _PLAYERS.where(players.c.token_hash == bindparam("token_hash"))
_INSERT = insert_row(players)
# On condition of the token, so that one replaced meanwhile changes nothing.
_OWN = (players.c.id == bindparam("player"), players.c.token_hash == bindparam("old_hash"))
_RENAME = update(players).where(*_OWN).values(name=bindparam("name"))
_REPLACE_TOKEN = update(players).where(*_OWN).values(token_hash=bindparam("token_hash"))
_DELETE = delete(players).where(players.c.id == bindparam("player"))


def find(db: Database, player_id: str) -> Player | None:
    return next(map(Player._make, db.read(_BY_ID, id=player_id)), None)


def find_by_token(db: Database, token_hash: str) -> Player | None:
    return next(map(Player._make, db.read(_BY_TOKEN, token_hash=token_hash)), None)


def add(db: Database, player: Player, now: str) -> None:
    db.write([Write(_INSERT, [player._asdict() | {"created_at": now}])])


def rename(db: Database, player: Player, name: str) -> None:
    row = {"player": player.id, "old_hash": player.token_hash, "name": name}
    db.write([Write(_RENAME, [row], must_match=True)])


def replace_token(db: Database, player: Player, token_hash: str) -> None:
    row = {"player": player.id, "old_hash": player.token_hash, "token_hash": token_hash}
    db.write([Write(_REPLACE_TOKEN, [row], must_match=True)])


def remove(db: Database, player_id: str) -> None:
    """With their statistics. A Conflict while any game still holds their name."""
    db.write([Write(_DELETE, [{"player": player_id}])])
