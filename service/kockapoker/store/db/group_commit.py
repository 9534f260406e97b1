"""Group commit, which saves several requests' writes with one disk sync.

Each request runs as a greenlet in one thread until it saves. It resumes once its writes are durable, or with
their error, so batching is transparent to the caller. Threads could do the same, but switching between them
costs more than the shared sync saves.
"""

from collections.abc import Callable, Sequence

from greenlet import getcurrent, greenlet

from kockapoker.rules.errors import Unavailable
from kockapoker.store.db.database import DEFERRED_WRITE, Database, Write

Request = Callable[[], None]
Save = Sequence[Write]  # These are the writes of one request's transaction.


class GroupCommit:
    """Runs one batch of requests after another. Each thread needs its own instance."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._waiting: list[tuple[greenlet, Save]] = []
        self._idle: list[greenlet] = []  # Greenlets are reused, since a new one has to allocate its stack.

    def begin(self, request: Request) -> None:
        """Run the request until it ends or wants to save."""
        self._resume(self._idle.pop() if self._idle else _new_runner(), request)

    def finish(self) -> None:
        """Commit until every request has ended. A request whose save conflicts may save again."""
        while self._waiting:
            waiting, self._waiting = self._waiting, []
            errors = self._save_together([save for _runner, save in waiting])
            for (runner, _save), error in zip(waiting, errors, strict=True):
                self._resume(runner, error)

    def _save_together(self, saves: Sequence[Save]) -> list[Exception | None]:
        """Save in one transaction, or one by one if that fails. Return each save's error, or None."""
        try:
            self._db.write_now([write for save in saves for write in save])
        except Exception as error:
            if len(saves) == 1 or isinstance(error, Unavailable):
                return [error] * len(saves)
            return [self._save_together([save])[0] for save in saves]
        return [None] * len(saves)

    def _resume(self, runner: greenlet, value: Request | Exception | None) -> None:
        save = runner.switch(value)
        if save is None:
            self._idle.append(runner)
        else:
            self._waiting.append((runner, save))


def _new_runner() -> greenlet:
    """Return a greenlet that runs requests.

    It yields a save, or None when it is ready for the next request.
    """
    pause = getcurrent().switch

    def run() -> None:
        DEFERRED_WRITE.set(pause)  # Each greenlet has its own context variables.
        while True:
            pause(None)()

    runner = greenlet(run)
    runner.switch()
    return runner
