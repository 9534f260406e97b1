"""Thread pools for blocking work, so that the event loop never blocks."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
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

_MAX_BATCH_SIZE = 16  # Larger batches gain nothing, and delay their first jobs.
_MAX_BATCH_SECONDS = 1  # If every read waits for a timeout, the first job must not wait for them all.
# A second batch runs while the first waits for the network. A third would make them all smaller, so it only
# starts if both are stuck, for example on locked rows.
_PARALLEL_BATCHES = 2
_STUCK_BATCH_SECONDS = 0.1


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
            return await self.submit(
                partial(_run_before_deadline, time.monotonic() + DB_TIMEOUT_SECONDS, function, arguments)
            )
        finally:
            self._jobs -= 1

    def submit(self, job: Callable[[], T]) -> "asyncio.Future[T]":
        """Queue a job, however long the queue is and however long the job has to wait."""
        return self._loop.run_in_executor(self._executor, job)


class BatchPool(Pool):
    """A pool that runs the queued jobs in batches. It never waits for more to arrive.

    A thread and the event loop wake each other once for a batch, instead of once for each job.
    """

    def __init__(self, name: str, threads: int) -> None:
        super().__init__(name, threads)
        self._waiting: deque[tuple[asyncio.Future[Any], Callable[[], Any]]] = deque()
        self._is_scheduled = False
        self._batch_slots = threading.Semaphore(_PARALLEL_BATCHES)
        self._ended: deque[Callable[[], None]] = deque()  # Each of these completes one future.

    def submit(self, job: Callable[[], T]) -> "asyncio.Future[T]":
        future = self._loop.create_future()
        self._waiting.append((future, job))
        if not self._is_scheduled:
            self._is_scheduled = True
            self._executor.submit(self._run_batches)
        return future

    def _run_batches(self) -> None:
        self._is_scheduled = False  # This is reset before reading the queue, so no job is missed.
        while self._waiting:
            has_slot = self._batch_slots.acquire(timeout=_STUCK_BATCH_SECONDS)
            try:
                self._run_batch(self._take_jobs())
                self._report()
            finally:
                if has_slot:
                    self._batch_slots.release()

    def _take_jobs(self) -> Iterator[Callable[[], None]]:
        """Yield one batch, which includes the jobs that arrive while it runs."""
        deadline = time.monotonic() + _MAX_BATCH_SECONDS
        with suppress(IndexError):
            for _job in range(_MAX_BATCH_SIZE):
                yield partial(self._run_job, *self._waiting.popleft())
                if time.monotonic() > deadline:
                    return

    def _run_batch(self, jobs: Iterator[Callable[[], None]]) -> None:
        for job in jobs:
            job()

    def _run_job(self, future: "asyncio.Future[T]", job: Callable[[], T]) -> None:
        try:
            complete = partial(future.set_result, job())
        except Exception as error:
            complete = partial(future.set_exception, error)
        self._ended.append(lambda: None if future.cancelled() else complete())

    def _report(self) -> None:
        """Complete the finished jobs' futures in one call, since each call wakes the event loop."""
        if self._ended:
            self._loop.call_soon_threadsafe(self._complete_futures)

    def _complete_futures(self) -> None:
        while self._ended:
            self._ended.popleft()()


class GroupCommitPool(BatchPool):
    """A pool that saves each batch of jobs with one commit."""

    def __init__(self, name: str, threads: int, db: Database) -> None:
        super().__init__(name, threads)
        self._group = GroupCommit(db)

    def _run_batch(self, jobs: Iterator[Callable[[], None]]) -> None:
        for job in jobs:
            self._group.begin(job)
        while self._group.has_waiting:
            self._report()  # Errors, replays and saved moves need not wait for the next commit.
            self._group.commit()


def _run_before_deadline(deadline: float, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    if time.monotonic() > deadline:
        raise Overloaded
    return function(*arguments)
