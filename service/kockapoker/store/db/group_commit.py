"""Group commit: saves several requests' writes with one sync of the disk.

Each request runs as a greenlet of one thread until it saves. It goes on only once its writes are durable, or
with the error that they met, so it cannot tell that it had company. Threads would do the same, but switching
between them costs more than the shared sync gains.
"""

from collections.abc import Callable, Sequence

from greenlet import getcurrent, greenlet

from kockapoker.rules.errors import Unavailable
from kockapoker.store.db.database import DEFERRED_WRITE, Database, Write

Request = Callable[[], None]
Save = Sequence[Write]  # one request's transaction


class GroupCommit:
    """For one thread, and for one group after another."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._waiting: list[tuple[greenlet, Save]] = []
        self._idle: list[greenlet] = []  # used again, since a new one has to ask the system for its stack

    def begin(self, request: Request) -> None:
        """Runs the request until it ends, or wants to save."""
        self._go_on(self._idle.pop() if self._idle else _new_runner(), request)

    def finish(self) -> None:
        """Commits until every request has ended. One that loses a race may want to save again."""
        while self._waiting:
            waiting, self._waiting = self._waiting, []
            errors = self._save_together([save for _runner, save in waiting])
            for (runner, _save), error in zip(waiting, errors, strict=True):
                self._go_on(runner, error)

    def _save_together(self, saves: Sequence[Save]) -> list[Exception | None]:
        """In one transaction, unless one of them fails. Gives each save's error, or None."""
        try:
            self._db.write_now([write for save in saves for write in save])
        except Exception as error:
            if len(saves) == 1 or isinstance(error, Unavailable):
                return [error] * len(saves)
            return [self._save_together([save])[0] for save in saves]
        return [None] * len(saves)

    def _go_on(self, runner: greenlet, given: Request | Exception | None) -> None:
        save = runner.switch(given)
        if save is None:
            self._idle.append(runner)
        else:
            self._waiting.append((runner, save))


def _new_runner() -> greenlet:
    """It pauses with a save, or with None when it wants the next request."""
    pause = getcurrent().switch

    def run() -> None:
        DEFERRED_WRITE.set(pause)  # each greenlet has context variables of its own
        while True:
            pause(None)()

    runner = greenlet(run)
    runner.switch()
    return runner
