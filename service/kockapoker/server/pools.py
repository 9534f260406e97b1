"""Thread pools for blocking work, so that the event loop never blocks."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from kockapoker.rules.errors import Unavailable
from kockapoker.rules.text import _
from kockapoker.store.db.database import Database
from kockapoker.store.db.group_commit import GroupCommit
from kockapoker.store.db.timeouts import DB_TIMEOUT_SECONDS

T = TypeVar("T")

_MAX_GROUP_SIZE = 16  # Larger groups gain nothing, and delay their first moves.


class Overloaded(Unavailable):
    """The job was not run, because the queue was full or the job waited too long."""

    def __init__(self) -> None:
        super().__init__(_("The server is too busy. Send the same request again in a moment."))


class Pool:
    """A ThreadPoolExecutor with a bounded queue. Use few threads, since Python runs only one at a time."""

    max_jobs = 2000

    def __init__(self, name: str, threads: int) -> None:
        self._executor = ThreadPoolExecutor(threads, name)
        self._loop = asyncio.get_running_loop()
        self._jobs = 0

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        if self._jobs >= self.max_jobs:
            raise Overloaded
        self._jobs += 1
        try:
            return await self._submit(
                partial(_run_before_deadline, time.monotonic() + DB_TIMEOUT_SECONDS, function, arguments)
            )
        finally:
            self._jobs -= 1

    def _submit(self, job: Callable[[], T]) -> "asyncio.Future[T]":
        return self._loop.run_in_executor(self._executor, job)


class GroupCommitPool(Pool):
    """A pool that runs all queued jobs and saves them with one commit. It never waits for more to arrive."""

    def __init__(self, name: str, db: Database) -> None:
        super().__init__(name, threads=1)
        self._group = GroupCommit(db)
        self._waiting: deque[tuple[asyncio.Future[Any], Callable[[], Any]]] = deque()
        self._is_scheduled = False
        self._ended: list[Callable[[], None]] = []  # Each of these completes one future.

    def _submit(self, job: Callable[[], T]) -> "asyncio.Future[T]":
        future = self._loop.create_future()
        self._waiting.append((future, job))
        if not self._is_scheduled:
            self._is_scheduled = True
            self._executor.submit(self._run_groups)
        return future

    def _run_groups(self) -> None:
        self._is_scheduled = False  # This is reset before reading the queue, so no job is missed.
        while self._waiting:
            with suppress(IndexError):
                for _job in range(_MAX_GROUP_SIZE):
                    self._group.begin(partial(self._run_job, *self._waiting.popleft()))
            self._report()  # Errors and replays need not wait for the commit.
            self._group.finish()
            self._report()

    def _run_job(self, future: "asyncio.Future[T]", job: Callable[[], T]) -> None:
        try:
            complete = partial(future.set_result, job())
        except Exception as error:
            complete = partial(future.set_exception, error)
        self._ended.append(lambda: None if future.cancelled() else complete())

    def _report(self) -> None:
        """Complete the finished jobs' futures in one call, since each call wakes the event loop."""
        ended, self._ended = self._ended, []
        if ended:
            self._loop.call_soon_threadsafe(lambda: [complete() for complete in ended])


def _run_before_deadline(deadline: float, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    if time.monotonic() > deadline:
        raise Overloaded
    return function(*arguments)
