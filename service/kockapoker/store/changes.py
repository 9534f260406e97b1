"""Hearing which games have changed, and whose turn it is in them, from any process."""

import time
from collections.abc import Generator
from typing import Any

from sqlalchemy import bindparam, func, select

from kockapoker.store.database import Database
from kockapoker.store.schema import games

Changes = Generator[list[str] | None, None, None]

CHANNEL = "kockapoker"
POLL_SECONDS = 0.01

LAST_TICK = select(func.max(games.c.tick)).where(games.c.tick.is_not(None))
_SINCE = (
    select(games.c.id, games.c.tick, games.c.turn_player_id)
    .where(games.c.tick >= bindparam("tick"))
    .order_by(games.c.tick)
)


def changed_games(db: Database) -> Changes:
    """Lists of game and player ids without end; an empty one now and then lets the listener stop.

    None means that any game may have changed unheard, and always comes first.
    Raises Unavailable when the database goes away.
    """
    return _poll(db) if db.is_sqlite else _listen(db)


def _poll(db: Database) -> Changes:
    while True:
        rows = db.read(_SINCE, tick=db.read(LAST_TICK)[0][0] or 0)
        yield None
        while True:
            last_game, last = rows[-1][:2] if rows else (None, 0)
            rows = db.read(_SINCE, tick=last)
            if last_game and all(row.id != last_game for row in rows):
                break  # a purge has taken it, which may have set the count back
            yield [
                topic for row in rows if row.tick > last for topic in (row.id, row.turn_player_id) if topic
            ]
            time.sleep(POLL_SECONDS)


def _listen(db: Database) -> Changes:
    with db.connect() as connection:
        driver: Any = connection.connection.driver_connection
        connection.detach()  # it listens until it is closed, so it must not go back to the pool
        connection.exec_driver_sql(f"LISTEN {CHANNEL}")
        yield None
        while True:
            notices = driver.notifies(timeout=1, stop_after=1)
            yield [topic for notice in notices for topic in notice.payload.split()]
