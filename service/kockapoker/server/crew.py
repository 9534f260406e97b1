"""Threads for whatever can block, so that the loop never does."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from kockapoker.store.database import Database
from kockapoker.store.group_commit import GroupCommit

T = TypeVar("T")
Job = tuple["asyncio.Future[Any]", Callable[..., Any], tuple[Any, ...]]
Outcome = tuple["asyncio.Future[Any]", Callable[[Any], None], object]

_STALL_SECONDS = 0.01
_MOST_THREADS = 32
_MOST_IN_A_GROUP = 16  # larger groups gain nothing, and keep their first moves waiting


class Crew:
    """A few regular threads, and stand-ins while those are stuck.

    A large pool is slower: Python runs one thread at a time, and the one that holds the database's write lock
    would queue behind all the others at every statement.
    """

    def __init__(self, regulars: int) -> None:
        self._loop = asyncio.get_running_loop()
        self._jobs: SimpleQueue[Job] = SimpleQueue()
        self._begun = 0
        self._begun_by_regulars = 0
        self._stand_ins = threading.Semaphore(_MOST_THREADS - regulars)
        self._watching = False
        for _regular in range(regulars):
            threading.Thread(target=self._work, name="crew", daemon=True).start()

    def run(self, function: Callable[..., T], *arguments: Any) -> "asyncio.Future[T]":
        future = self._loop.create_future()
        if not self._watching:
            self._watching = True
            self._loop.call_later(_STALL_SECONDS, self._watch, self._begun)
        self._jobs.put((future, function, arguments))
        return future

    def _watch(self, begun_before: int) -> None:
        self._watching = not self._jobs.empty()
        if self._watching:
            if self._begun == begun_before and self._stand_ins.acquire(blocking=False):
                threading.Thread(target=self._stand_in, name="stand-in", daemon=True).start()
            self._loop.call_later(_STALL_SECONDS, self._watch, self._begun)

    def _work(self) -> None:
        while True:
            job = self._jobs.get()
            self._begun_by_regulars += 1
            self._do(job)

    def _stand_in(self) -> None:
        stuck_at = self._begun_by_regulars
        try:
            while self._begun_by_regulars == stuck_at:
                self._do(self._jobs.get_nowait())
        except Empty:
            pass
        finally:
            self._stand_ins.release()

    def _do(self, job: Job) -> None:
        self._loop.call_soon_threadsafe(_settle, [self._outcome(job)])

    def _outcome(self, job: Job) -> Outcome:
        self._begun += 1
        future, function, arguments = job
        try:
            return future, future.set_result, function(*arguments)
        except Exception as error:
            return future, future.set_exception, error


class SavingCrew(Crew):
    """Takes the jobs that are waiting in one go, and saves them with one commit. None waits for company."""

    def __init__(self, db: Database) -> None:
        self._db = db
        super().__init__(1)

    def _do(self, job: Job) -> None:
        group = GroupCommit(self._db)
        outcomes: list[Outcome] = []
        group.begin(lambda: outcomes.append(self._outcome(job)))
        with suppress(Empty):
            for _more in range(_MOST_IN_A_GROUP - 1):
                job = self._jobs.get_nowait()
                group.begin(lambda: outcomes.append(self._outcome(job)))  # noqa: B023 (it runs at once)
        if outcomes:  # refusals and replays have nothing to wait for
            self._loop.call_soon_threadsafe(_settle, outcomes.copy())
            outcomes.clear()
        group.finish()
        self._loop.call_soon_threadsafe(_settle, outcomes)


def _settle(outcomes: list[Outcome]) -> None:
    for future, settle, value in outcomes:
        if not future.cancelled():
            settle(value)
