"""Revoking the tokens of games and players, after an app's key has leaked."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlalchemy import delete, select, update

from kockapoker.store.changes import notify
from kockapoker.store.db.database import Database
from kockapoker.store.documents import dump, load_hashes
from kockapoker.store.schema import games, players, sessions


def revoke_game_tokens(db: Database, game_ids: Collection[str], marker: str) -> int:
    """Replace the games' hashes with `marker`, which no token has. Return how many games still needed it."""
    unrevoked = select(games.c.id, games.c.locks).where(
        games.c.id.in_(game_ids), ~games.c.locks.contains(marker)
    )
    with db.begin() as connection:
        rows = connection.execute(unrevoked.with_for_update()).all()
        for game_id, locks in rows:
            hashes = load_hashes(locks)
            revoked = replace(hashes, host=marker, seats={}, recovered={}, invite=hashes.invite and marker)
            connection.execute(update(games).where(games.c.id == game_id).values(locks=dump(revoked)))
    return len(rows)


def revoke_player_tokens(db: Database, player_ids: Sequence[str], marker: str) -> None:
    with db.begin() as connection:
        listed = update(players).where(players.c.id.in_(player_ids))
        connection.execute(listed.values(token_hash=players.c.id + marker))  # The column must stay unique.
        connection.execute(delete(sessions).where(sessions.c.player_id.in_(player_ids)))
        notify(connection, player_ids)
