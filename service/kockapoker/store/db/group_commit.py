"""Group commit, which saves several requests' writes with one disk sync.

Each request runs as a greenlet in one thread until it saves. It resumes once its writes are durable, or with
their error, so batching is transparent to the caller. Threads could do the same, but switching between them
costs more than the shared sync saves.
"""

import threading
from collections.abc import Callable, Sequence

from greenlet import getcurrent, greenlet

from kockapoker.rules.errors import Unavailable
from kockapoker.store.db.database import DEFERRED_WRITE, Database, Statement, Write
from kockapoker.store.db.errors import Locked

Request = Callable[[], None]
Save = Sequence[Write]  # These are the writes of one request's transaction.


class GroupCommit(threading.local):
    """Runs one batch of requests after another. Each thread that uses it has its own batches."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._waiting: list[tuple[greenlet, Save]] = []
        self._locked: list[tuple[greenlet, Save]] = []  # These need a row that another transaction holds.
        self._idle: list[greenlet] = []  # Greenlets are reused, since a new one has to allocate its stack.

    @property
    def has_waiting(self) -> bool:
        return bool(self._waiting or self._locked)

    def begin(self, request: Request) -> None:
        """Run the request until it ends or wants to save."""
        self._resume(self._idle.pop() if self._idle else _new_runner(), request)

    def commit(self) -> None:
        """Save for the waiting requests, and resume them. Call this again for as long as any is waiting.

        A request whose save conflicts may save again. One that needs a locked row is put off until the others
        have ended, so that a locked game does not delay the other games of its batch.
        """
        if self._waiting:
            group, self._waiting = self._waiting, []
            wait_for_locks = len(group) == 1
        else:
            group, self._locked = self._locked, []
            wait_for_locks = True
        errors = self._save_together([save for _runner, save in group], wait_for_locks)
        for (runner, save), error in zip(group, errors, strict=True):
            if isinstance(error, Locked):
                self._locked.append((runner, save))
            else:
                self._resume(runner, error)

    def _save_together(self, saves: Sequence[Save], wait_for_locks: bool) -> list[Exception | None]:
        """Save in one transaction, or one by one if that fails. Return each save's error, or None."""
        try:
            self._db.write_now(_merge(saves), wait_for_locks)
        except Exception as error:
            if len(saves) == 1 or isinstance(error, Unavailable):
                return [error] * len(saves)
            return [self._save_together([save], wait_for_locks)[0] for save in saves]
        return [None] * len(saves)

    def _resume(self, runner: greenlet, value: Request | Exception | None) -> None:
        save = runner.switch(value)
        if save is None:
            self._idle.append(runner)
        else:
            self._waiting.append((runner, save))


def _merge(saves: Sequence[Save]) -> list[Write]:
    """Return the saves' writes, and merge the saves that consist of the same single statement.

    PostgreSQL gets all the rows of a merged write in one round trip.
    """
    merged: dict[Statement, Write] = {}
    others: list[Write] = []
    for save in saves:
        if len(save) != 1:
            others += save
        elif earlier := merged.get(save[0].statement):
            merged[earlier.statement] = earlier._replace(rows=[*earlier.rows, *save[0].rows])
        else:
            merged[save[0].statement] = save[0]
    return [*merged.values(), *others]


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
