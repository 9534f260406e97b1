"""The turn clock. Every process runs one; the save's version check lets only one of them win."""

import logging
import threading

from kockapoker.play import queries
from kockapoker.play.commit import commit
from kockapoker.play.service import Service, now
from kockapoker.rules import moves
from kockapoker.rules.errors import ApiError
from kockapoker.rules.events import Change
from kockapoker.store import games
from kockapoker.store.errors import Conflict

log = logging.getLogger(__name__)

TICK_SECONDS = 0.2
_SECONDS_AFTER_A_BUG = 5


class Clock:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        self._stopping.set()  # two threads that fork at once both start it again
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, args=[self._stopping], name="clock", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join(timeout=0.5)

    def _run(self, stopping: threading.Event) -> None:
        while not stopping.wait(TICK_SECONDS):
            try:
                for game_id in games.overdue(self._service.db, now()):
                    if stopping.is_set():
                        return
                    self._time_out(game_id)
            except ApiError:
                pass  # the database is away: the deadlines keep
            except Exception:
                log.exception("The clock could not read the deadlines")
                stopping.wait(_SECONDS_AFTER_A_BUG)

    def _time_out(self, game_id: str) -> None:
        try:
            stored = queries.for_change(self._service.db, game_id)
            turn, moment = stored.game.turn, now()
            if turn and turn.deadline and turn.deadline <= moment:
                commit(self._service, stored.game, moves.time_out(Change(stored.game, moment)), stored.hashes)
        except (Conflict, ApiError):
            pass  # if it is still overdue, the next tick tries again
        except Exception:
            log.exception("The clock could not finish a turn")  # and must go on for the other games
