"""Thread pools for whatever can block, so that the event loop never does."""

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

_LARGEST_GROUP = 16  # larger groups gain nothing, and keep their first moves waiting


class Overloaded(Unavailable):
    """The job has not run: the queue was full, or it waited there too long."""

    def __init__(self) -> None:
        super().__init__(_("The server is too busy. Send the same request again in a moment."))


class Pool:
    """A ThreadPoolExecutor with a bounded queue. Keep its threads few: Python runs one at a time."""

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
                partial(_unless_late, time.monotonic() + DB_TIMEOUT_SECONDS, function, arguments)
            )
        finally:
            self._jobs -= 1

    def _submit(self, job: Callable[[], T]) -> "asyncio.Future[T]":
        return self._loop.run_in_executor(self._executor, job)


class GroupCommitPool(Pool):
    """Takes the jobs that are waiting in one go, and saves them with one commit. None waits for company."""

    def __init__(self, name: str, db: Database) -> None:
        super().__init__(name, threads=1)
        self._group = GroupCommit(db)
        self._waiting: deque[tuple[asyncio.Future[Any], Callable[[], Any]]] = deque()
        self._is_scheduled = False
        self._ended: list[Callable[[], None]] = []  # each settles a future

    def _submit(self, job: Callable[[], T]) -> "asyncio.Future[T]":
        future = self._loop.create_future()
        self._waiting.append((future, job))
        if not self._is_scheduled:
            self._is_scheduled = True
            self._executor.submit(self._run_groups)
        return future

    def _run_groups(self) -> None:
        self._is_scheduled = False  # before looking, so that no job is missed
        while self._waiting:
            with suppress(IndexError):
                for _job in range(_LARGEST_GROUP):
                    self._group.begin(partial(self._run_job, *self._waiting.popleft()))
            self._report()  # errors and replays have nothing to wait for
            self._group.finish()
            self._report()

    def _run_job(self, future: "asyncio.Future[T]", job: Callable[[], T]) -> None:
        try:
            settle = partial(future.set_result, job())
        except Exception as error:
            settle = partial(future.set_exception, error)
        self._ended.append(lambda: None if future.cancelled() else settle())

    def _report(self) -> None:
        """In one call, since each wakes the loop."""
        ended, self._ended = self._ended, []
        if ended:
            self._loop.call_soon_threadsafe(lambda: [settle() for settle in ended])


def _unless_late(deadline: float, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    if time.monotonic() > deadline:
        raise Overloaded
    return function(*arguments)
