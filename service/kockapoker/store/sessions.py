"""Queries for sessions, which are a player's short-lived tokens."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, delete, insert, select

from kockapoker.store.changes import notify
from kockapoker.store.db.database import Database, Write
from kockapoker.store.db.precompiled import Precompiled
from kockapoker.store.players import PLAYERS, Player, unchanged_token_write
from kockapoker.store.schema import players, sessions

MAX_LIVE = 20
_DELETED_PER_BATCH = 1000


class Session(NamedTuple):
    id: str
    expires_at: str
    player: Player


_BY_TOKEN = Precompiled(
    PLAYERS.add_columns(sessions.c.id.label("session_id"), sessions.c.expires_at)
    .join(sessions, sessions.c.player_id == players.c.id)
    .where(sessions.c.token_hash == bindparam("token_hash"))
)
_LIVE = (
    select(sessions.c.id, sessions.c.created_at, sessions.c.expires_at)
    .where(sessions.c.player_id == bindparam("player_id"), sessions.c.expires_at > bindparam("now"))
    .order_by(sessions.c.created_at.desc(), sessions.c.id)
)
_EXPIRED = select(sessions.c.id).where(sessions.c.expires_at < bindparam("before")).limit(_DELETED_PER_BATCH)


def find_by_token(db: Database, token_hash: str) -> Session | None:
    for *player, session_id, expires_at in db.read(_BY_TOKEN, token_hash=token_hash):
        return Session(session_id, expires_at, Player._make(player))
    return None


def live(db: Database, player_id: str, now: str) -> Sequence[Row[Any]]:
    """Return the player's sessions that have not expired, newest first."""
    return db.read(_LIVE, player_id=player_id, now=now)


def add(db: Database, session: Session, token_hash: str, now: str, first_writes: Sequence[Write]) -> None:
    """Insert a session, and revoke the oldest beyond the limit.

    This raises Conflict if the player's token has been replaced, since that revokes every session.
    """
    player = session.player
    row = {"id": session.id, "player_id": player.id, "created_at": now, "expires_at": session.expires_at}
    with db.begin() as connection:
        # This also locks the player, so that concurrent requests count each other's sessions.
        db.run(connection, [*first_writes, unchanged_token_write(player)])
        oldest = connection.scalars(_LIVE.offset(MAX_LIVE - 1), {"player_id": player.id, "now": now}).all()
        if oldest:
            _revoke(connection, player.id, sessions.c.id.in_(oldest))
        connection.execute(insert(sessions).values(**row, token_hash=token_hash))


def revoke(db: Database, player_id: str, session_id: str | None = None) -> int:
    """Delete one of the player's sessions, or all of them. Return how many there were."""
    with db.begin() as connection:
        return _revoke(connection, player_id, *([sessions.c.id == session_id] if session_id else []))


def delete_expired(db: Database, before: str) -> bool:
    """Delete a batch of sessions that expired before this time, and return whether there were any."""
    if ids := [row.id for row in db.read(_EXPIRED, before=before)]:
        db.write([Write(delete(sessions).where(sessions.c.id.in_(ids)))])
    return bool(ids)


def _revoke(connection: Connection, player_id: str, *conditions: Any) -> int:
    count = connection.execute(
        delete(sessions).where(sessions.c.player_id == player_id, *conditions)
    ).rowcount
    if count:
        notify(connection, [player_id])
    return count
