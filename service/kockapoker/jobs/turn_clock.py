"""The turn clock, which finishes overdue turns and ends matchmaking's waits.

Every process runs one, and the version check lets only one of them save a timeout.
"""

import logging
import threading
import time
from functools import partial

from kockapoker.jobs.job import Job
from kockapoker.play import queries
from kockapoker.play.commit import commit
from kockapoker.play.service import Service, now
from kockapoker.rules import moves, seating
from kockapoker.rules.errors import ApiError
from kockapoker.rules.events import Change
from kockapoker.store import games
from kockapoker.store.db.database import DEFERRED_WRITE
from kockapoker.store.db.errors import Conflict, Locked

log = logging.getLogger(__name__)

TICK_SECONDS = 0.2
_ERROR_BACKOFF_SECONDS = 600  # A damaged game stays overdue, and must not fill the log.


class TurnClock(Job):
    def __init__(self, service: Service) -> None:
        super().__init__("clock", TICK_SECONDS)
        self._service = service
        self._retry_at_by_game: dict[str, float] = {}

    def work(self, stopping: threading.Event) -> None:
        # A timeout may need other rows than its game's, and a locked one must not delay the other games.
        DEFERRED_WRITE.set(partial(self._service.db.write_now, wait_for_locks=False))
        for game_id in games.overdue(self._service.db, now()):
            if stopping.is_set():
                return
            if time.monotonic() >= self._retry_at_by_game.get(game_id, 0):
                self._time_out(game_id)

    def _time_out(self, game_id: str) -> None:
        try:
            stored = queries.for_change(self._service.db, game_id)
            game, moment = stored.game, now()
            if game.deadline and game.deadline <= moment:
                act = moves.time_out if game.turn else seating.end_wait
                commit(self._service, game, act(Change(game, moment)), stored.hashes)
        except (Conflict, Locked, ApiError):
            pass  # If the game is still overdue, the next tick tries again.
        except Exception:  # One game's failure must not stop the clock for the others.
            self._retry_at_by_game[game_id] = time.monotonic() + _ERROR_BACKOFF_SECONDS
            log.exception("The clock could not finish a turn of game %s", game_id)
