"""Threads for whatever can block, so that the loop never does."""

import asyncio
import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
Job = tuple["asyncio.Future[Any]", Callable[..., Any], tuple[Any, ...]]

_STALL_SECONDS = 0.01


class Crew:
    """A few regular threads, and stand-ins while those are stuck.

    A large pool is slower: Python runs one thread at a time, and the one that holds the database's write lock
    would queue behind all the others at every statement.
    """

    def __init__(self, regulars: int, most: int = 32) -> None:
        self._loop = asyncio.get_running_loop()
        self._jobs: SimpleQueue[Job] = SimpleQueue()
        self._begun = 0
        self._begun_by_regulars = 0
        self._stand_ins = threading.Semaphore(most - regulars)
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
            self._do(*job)

    def _stand_in(self) -> None:
        stuck_at = self._begun_by_regulars
        try:
            while self._begun_by_regulars == stuck_at:
                self._do(*self._jobs.get_nowait())
        except Empty:
            pass
        finally:
            self._stand_ins.release()

    def _do(
        self, future: "asyncio.Future[Any]", function: Callable[..., Any], arguments: tuple[Any, ...]
    ) -> None:
        self._begun += 1
        try:
            result = function(*arguments)
        except Exception as fault:
            self._loop.call_soon_threadsafe(_settle, future, future.set_exception, fault)
        else:
            self._loop.call_soon_threadsafe(_settle, future, future.set_result, result)


def _settle(future: "asyncio.Future[Any]", settle: Callable[[Any], None], outcome: object) -> None:
    if not future.cancelled():
        settle(outcome)
