"""Saves several requests' writes with one sync of the disk.

Each request runs as a greenlet of one thread until it saves. It goes on only once its writes are durable, or
with the fault that they met, so it cannot tell that it had company. Threads would do the same, but switching
between them costs more than the shared sync gains.
"""

from collections.abc import Callable

from greenlet import getcurrent, greenlet

from kockapoker.store.database import SAVE_LATER, Database, Save


class GroupCommit:
    """For one thread."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._waiting: list[tuple[greenlet, Save]] = []

    def begin(self, request: Callable[[], None]) -> None:
        """Runs the request until it ends, or wants to save."""

        pause = getcurrent().switch

        def run() -> None:
            SAVE_LATER.set(pause)  # each greenlet has context variables of its own
            request()

        self._go_on(greenlet(run))

    def finish(self) -> None:
        """Commits until every request has ended. One that loses a race may want to save again."""
        while self._waiting:
            waiting, self._waiting = self._waiting, []
            faults = self._db.save_together([save for _request, save in waiting])
            for (request, _save), fault in zip(waiting, faults, strict=True):
                self._go_on(request, fault)

    def _go_on(self, request: greenlet, *fault: Exception | None) -> None:
        save = request.switch(*fault)
        if not request.dead:
            self._waiting.append((request, save))
