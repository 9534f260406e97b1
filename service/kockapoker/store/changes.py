"""Detecting which games any process has changed, and whose turn it is in them."""

import logging
import secrets
import time
from collections.abc import Generator, Sequence, Set
from contextlib import ExitStack
from itertools import count, islice
from typing import Any

from sqlalchemy import ARRAY, Connection, Text, any_, bindparam, delete, func, insert, select

from kockapoker.rules.errors import Unavailable
from kockapoker.store.db.database import Database
from kockapoker.store.db.precompiled import Precompiled
from kockapoker.store.schema import games, notifications

log = logging.getLogger(__name__)

Changes = Generator[list[str] | None, None, None]

CHANNEL = "kockapoker"
POLL_SECONDS = 0.01  # This applies for a second after a watched game has changed.
_QUIET_POLL_SECONDS = 0.03
_POLLS_PER_NOTIFICATION_CHECK = 5
_NOTIFICATIONS_KEPT = 1000
_PREFIX_LENGTH = 6  # Only this much of a topic is stored, so that the id of a removed game is not kept.
_TOPICS_PER_NOTIFICATION = 100  # PostgreSQL limits a notification to 8,000 bytes.
_FALLBACK_POLL_SECONDS = 1
_POLLS_BEFORE_LISTENING_AGAIN = 60

LAST_TICK = select(func.max(games.c.tick)).where(games.c.tick.is_not(None))
_SINCE = Precompiled(
    select(games.c.id, games.c.tick, games.c.turn_player_id)
    .where(games.c.tick >= bindparam("tick"))
    .order_by(games.c.tick)
)
_LAST_NOTIFICATION = select(func.coalesce(func.max(notifications.c.number), 0))
_NOTIFIED_SINCE = (
    select(notifications).where(notifications.c.number > bindparam("number")).order_by(notifications.c.number)
)
_TOPICS = any_(bindparam("topics", type_=ARRAY(Text)))
_WATCHED = select(games.c.id, games.c.version, games.c.turn_player_id).where(
    (games.c.id == _TOPICS) | (games.c.turn_player_id == _TOPICS)
)


def notify(connection: Connection, topics: Sequence[str]) -> None:
    """Wake the watchers of these games or players when this transaction commits.

    A move needs no call to this. It is for other changes, such as a removed game or a revoked token.
    """
    for start in range(0, len(topics), _TOPICS_PER_NOTIFICATION):
        some = topics[start : start + _TOPICS_PER_NOTIFICATION]
        if connection.dialect.name == "postgresql":
            connection.execute(select(func.pg_notify(CHANNEL, " ".join(some))))
            continue
        prefixes = " ".join(topic[:_PREFIX_LENGTH] for topic in some)
        number = connection.execute(_LAST_NOTIFICATION).scalar_one() + 1
        connection.execute(insert(notifications).values(number=number, topics=prefixes))
        connection.execute(
            delete(notifications).where(notifications.c.number <= number - _NOTIFICATIONS_KEPT)
        )


class Listener:
    """A source of changes. `direct` bypasses PostgreSQL's pooler, and `watched` is a live view of topics."""

    def __init__(self, db: Database, direct: Database | None, watched: Set[str]) -> None:
        self._db, self._direct, self._watched = db, direct, watched
        # The probe has its own channel, since a pooler leaves a LISTEN on a connection that others use next.
        self._probe = f"{CHANNEL}_{secrets.token_hex(8)}"
        self._has_warned = False

    def changes(self) -> Changes:
        """Yield lists of changed game and player ids for ever.

        An empty list comes regularly, so that the caller can stop. None means that changes may have been
        missed. This raises Unavailable if the database goes down.
        """
        return self._poll_ticks() if self._db.is_sqlite else self._listen_or_poll()

    def _poll_ticks(self) -> Changes:
        db, fast_until = self._db, 0.0
        while True:
            [(notified,)] = db.read(_LAST_NOTIFICATION)
            rows = db.read(_SINCE, tick=db.read(LAST_TICK)[0][0] or 0)
            yield None
            for polls in count(1):
                last_game, last = rows[-1][:2] if rows else (None, 0)
                rows = db.read(_SINCE, tick=last)
                if last_game and all(game != last_game for game, _tick, _player in rows):
                    break  # A purge has deleted that game, which may have lowered the highest tick.
                topics = [
                    topic for game, tick, player in rows if tick > last for topic in (game, player) if topic
                ]
                if polls % _POLLS_PER_NOTIFICATION_CHECK == 0 and (
                    new := db.read(_NOTIFIED_SINCE, number=notified)
                ):
                    if new[0].number != notified + 1:
                        break  # Some were deleted before this process saw them.
                    prefixes = {prefix for each in new for prefix in each.topics.split()}
                    topics += [topic for topic in list(self._watched) if topic[:_PREFIX_LENGTH] in prefixes]
                    notified = new[-1].number
                if not self._watched.isdisjoint(topics):
                    fast_until = time.monotonic() + 1
                yield topics
                time.sleep(POLL_SECONDS if time.monotonic() < fast_until else _QUIET_POLL_SECONDS)

    def _listen_or_poll(self) -> Changes:
        polls = self._poll_watched()
        while True:
            yield from self._listen()
            for topics in islice(polls, _POLLS_BEFORE_LISTENING_AGAIN):
                if not self._has_warned:
                    self._has_warned = True
                    log.warning(
                        "PostgreSQL's notifications don't arrive, so watched games are polled each second. "
                        "Behind a pooler, set KOCKAPOKER_LISTEN_URL to a direct connection."
                    )
                yield topics

    def _listen(self) -> Changes:
        """Yield changes from LISTEN. Return at once if a test notification does not arrive."""
        with ExitStack() as opened:
            try:
                connection = opened.enter_context((self._direct or self._db).connect())
            except Unavailable:
                if self._direct:
                    return
                raise
            driver: Any = connection.connection.driver_connection
            opened.callback(connection.invalidate)  # It listens until it is closed, so it cannot be reused.
            connection.exec_driver_sql(f"LISTEN {self._probe}")
            self._db.read(select(func.pg_notify(self._probe, "")))
            is_received = bool(list(driver.notifies(timeout=1, stop_after=1)))
            connection.exec_driver_sql(f"UNLISTEN {self._probe}")
            if not is_received:
                return
            connection.exec_driver_sql(f"LISTEN {CHANNEL}")
            connection.detach()  # This frees its place in the pool, and ends its time limit.
            yield None
            while True:
                notices = driver.notifies(timeout=1, stop_after=1)
                yield [topic for notice in notices for topic in notice.payload.split()]

    def _poll_watched(self) -> Changes:
        watched: set[str] = set()
        seen: set[tuple[str, int, str | None]] = set()
        while True:
            watched_before, watched = watched, set(self._watched)
            seen_before, seen = seen, set(map(tuple, self._db.read(_WATCHED, topics=list(watched))))
            changed = {
                topic for game, _version, player in seen ^ seen_before for topic in (game, player) if topic
            }
            yield list(changed | (watched - watched_before))
            time.sleep(_FALLBACK_POLL_SECONDS)
