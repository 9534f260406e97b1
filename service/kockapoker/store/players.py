"""Queries for registered players."""

from typing import NamedTuple

from sqlalchemy import bindparam, delete, insert, select, update

from kockapoker.store.changes import notify
from kockapoker.store.db.database import Database, Write
from kockapoker.store.db.errors import key_violation_is_conflict
from kockapoker.store.schema import app_players, bests, creations, erasures, players, sessions


class Player(NamedTuple):
    id: str
    name: str
    token_hash: str
    app_id: str | None = None
    external_id: str | None = None  # Only the player's app may see this.
    unfinished: int = 0
    public: int = 0


PLAYERS = select(
    players.c.id,
    players.c.name,
    players.c.token_hash,
    app_players.c.app_id,
    app_players.c.external_id,
    players.c.unfinished,
    players.c.public,
).outerjoin_from(players, app_players)
_BY_ID = PLAYERS.where(players.c.id == bindparam("id"))
_BY_TOKEN = PLAYERS.where(players.c.token_hash == bindparam("token_hash"))
_BY_EXTERNAL_ID = PLAYERS.where(
    app_players.c.app_id == bindparam("app_id"), app_players.c.external_id == bindparam("external_id")
)


def find(db: Database, player_id: str) -> Player | None:
    return next(map(Player._make, db.read(_BY_ID, id=player_id)), None)


def find_by_token(db: Database, token_hash: str) -> Player | None:
    return next(map(Player._make, db.read(_BY_TOKEN, token_hash=token_hash)), None)


def find_by_external_id(db: Database, app_id: str, external_id: str) -> Player | None:
    return next(map(Player._make, db.read(_BY_EXTERNAL_ID, app_id=app_id, external_id=external_id)), None)


def add_writes(player: Player, now: str) -> list[Write]:
    """Return a new player's writes. They conflict if an id or the token is taken, or the app is gone."""
    own = {"id": player.id, "name": player.name, "token_hash": player.token_hash, "public": player.public}
    writes = [Write(insert(players).values(**own, created_at=now), may_conflict=True)]
    if player.app_id:
        row = {"player_id": player.id, "app_id": player.app_id, "external_id": player.external_id}
        writes.append(Write(insert(app_players).values(**row, created_at=now), may_conflict=True))
    return writes


def change(db: Database, player: Player, name: str | None = None, public: bool | None = None) -> None:
    writes = [_change(player, name=name)] if name else []
    if public is not None and not player.app_id:
        totals = update(bests).where(bests.c.player_id == player.id).values(shown=int(public))
        writes += [_change(player, public=int(public)), Write(totals)]
    db.write(writes or [unchanged_token_write(player)])


def replace_token(db: Database, player: Player, token_hash: str) -> None:
    """Replace the token and revoke the sessions. Delete the idempotency record, which the old token opens."""
    with db.begin() as connection:
        db.run(connection, [_change(player, token_hash=token_hash)])
        for table in (creations, sessions):
            connection.execute(delete(table).where(table.c.player_id == player.id))
        notify(connection, [player.id])


def unchanged_token_write(player: Player) -> Write:
    """Return a write that changes nothing, but conflicts if the player's token has been replaced."""
    return _change(player, token_hash=player.token_hash)


def remove(db: Database, player_id: str) -> None:
    """Delete a player with their statistics and sessions, and record the erasure.

    This raises Conflict while a game has their name.
    """
    with db.begin() as connection, key_violation_is_conflict():
        if connection.execute(delete(players).where(players.c.id == player_id)).rowcount:
            connection.execute(insert(erasures).values(player_id=player_id))
        notify(connection, [player_id])


def _change(player: Player, **values: str | int) -> Write:
    """Return an update that conflicts if the player's token has changed, or if the new token is taken."""
    own = update(players).where(players.c.id == player.id, players.c.token_hash == player.token_hash)
    return Write(own.values(values), may_conflict=True)
